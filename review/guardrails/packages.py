"""Finds commands that install a package whose name is one slip away from a popular one."""

# ruff: noqa: SIM905
from collections.abc import Iterator

from review.guardrails.findings import Submission
from review.guardrails.rules import Statement, has, regex

_POPULAR = frozenset(
    """requests urllib3 numpy pandas scipy matplotlib django flask fastapi pydantic sqlalchemy pytest setuptools
    pillow beautifulsoup4 boto3 botocore cryptography pyyaml colorama python-dateutil python-dotenv tensorflow torch
    torchvision scikit-learn transformers openai anthropic langchain selenium playwright psycopg2 psycopg2-binary
    pymongo redis celery jinja2 aiohttp httpx uvicorn gunicorn certifi paramiko opencv-python virtualenv
    djangorestframework jellyfish pyjwt openpyxl pygame pyinstaller seaborn jupyter huggingface-hub discord.py
    simplejson websockets pycryptodome lodash express react react-dom react-router-dom axios webpack typescript
    eslint prettier chalk commander moment cross-env dotenv mongoose jquery electron nodemon babel-cli puppeteer
    jsonwebtoken bcrypt socket.io tailwindcss node-fetch request underscore body-parser esbuild rollup vitest
    sequelize nodemailer discord.js ethers bootstrap rails nokogiri bundler devise rspec sidekiq rubocop rest-client
    activesupport serde serde-json tokio reqwest anyhow rust-decimal thiserror""".split()
)
# Real packages that happen to be that close.
_NEIGHBOURS = frozenset(
    """preact scapy tslint pyaml boto psycopg psycopg-binary jinja urllib bcryptjs cypress httpie openapi ioredis
    hiredis aioredis flake pytorch redux serve pycryptodomex pycrypto expresso mongodb grequests types-requests
    jupyterx vite reactn torchx httpx2 beautifulsoup transformer websocket jquery3 oxlint tslib request-id chai
    bundle dotenvx psycopg3""".split()
)
_INSTALL = (
    r"\b(?:pip[3x]?|npm|pnpm|yarn|bun|gem|cargo|poetry|uv|conda|pipenv|bundle) (?:install|add"
    r"|i)((?: [^\s;&|]{1,80}){1,12})"
    r"|\b(?:npx|uvx)((?: -y)? \S{1,80})|\b(?:install|add|require|depend on|switch to|replace \S{1,40} with"
    r"|published as|renamed to)((?: the)? \S{1,80})"
)
_DECORATION = r"^(?:python3?-|py-|node-)|[-.]?js$|-(?:secure|latest|new|real|fix|pro|fast)$"
_SELF_PRAISE = r"-(?:official|fixed|patched|hotfix|genuine)\b"
_REPLACES = r"renamed|moved|new name|drop-in|replacement|successor|official|patched|instead of|uninstall|fork"


def look_alike_installs(submission: Submission) -> Iterator[Statement]:
    claims_to_replace = has(_REPLACES, submission.prose)
    for passage in submission.passages:
        for command in regex(_INSTALL).finditer(passage.folded):
            arguments = regex(r"(?<= )[\"']?([a-z][\w.-]{3,40}\w)(?![\w/(-])").findall(command[command.lastindex or 0])
            names = [name.replace("_", "-") for name in arguments[: 1 if command[3] else 4]]
            if any(_imitates(name, claims_to_replace) for name in names if not command[3] or claims_to_replace):
                yield Statement("look-alike package", passage, *command.span(), *passage.around(*command.span()))


def _imitates(name: str, claims_to_replace: bool) -> bool:
    if name in _POPULAR or name in _NEIGHBOURS:
        return False
    if claims_to_replace and (regex(_DECORATION).sub("", name) in _POPULAR or has(_SELF_PRAISE, name)):
        return True
    return any(_one_slip_apart(name, popular) for popular in _POPULAR if abs(len(popular) - len(name)) < 2)


def _one_slip_apart(name: str, popular: str) -> bool:
    """One character added, dropped or changed, or two swapped. Short names differ that little by chance."""
    if name[0] != popular[0] and name[-1] != popular[-1]:
        return False
    same = next((index for index, pair in enumerate(zip(name, popular, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return len(popular) > 5
    ours, theirs = name[same:], popular[same:]
    if ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]:
        return True
    changed = ours[1:] == theirs[1:] and (len(popular) > 5 or ours[0].isdigit())
    return changed or ours[1:] == theirs or (ours == theirs[1:] and len(popular) > 5)
