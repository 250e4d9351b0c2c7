"""The servers that this client follows, and their keys. Arguments outrank the environment, and that the file."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from cq_client.core.errors import CqError, InvalidInputError
from cq_client.home import SETTINGS_FILE, home_folder

DEFAULT_CACHE_UNITS = 200_000
NO_SERVER = "No server is set: run `cq login URL`, or set CQ_ADDR and CQ_API_KEY."
_SECONDS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}


class Server(NamedTuple):
    url: str
    key: str = ""  # an API key, the handle of a login, or "" for an open commons

    def __repr__(self) -> str:
        return f"Server({self.url!r})"  # tracebacks and logs never show the key


class Settings(NamedTuple):
    home: str
    team: Server | None  # where proposals go
    followed: tuple[Server, ...]  # servers that are read for their commons
    timeout: float | None  # seconds, if the user chose
    cache_units: int

    @property
    def servers(self) -> tuple[Server, ...]:
        return (self.team, *self.followed) if self.team else self.followed

    def require_team(self) -> Server:
        if not self.team:
            raise CqError(NO_SERVER)
        return self.team

    def server_at(self, url: str) -> Server:
        """With its key, if it is still configured."""
        return next((server for server in self.servers if server.url == url), Server(url))


def load(
    home: str | os.PathLike[str] | None = None,
    addr: str | None = None,
    api_key: str | None = None,
    timeout: float | str | None = None,
) -> Settings:
    """`addr=""` works without a team's server, whatever is configured."""
    home = home_folder(home)
    saved = _read(home)
    keys: dict[str, str] = saved["servers"]
    usual = normalise_url(os.environ.get("CQ_ADDR") or saved["team"])
    url = usual if addr is None else normalise_url(addr)
    # CQ_API_KEY belongs to the configured server: naming another address must not send it there.
    inherited = os.environ.get("CQ_API_KEY") if usual in (url, "") else None
    team = Server(url, _checked_key(api_key or inherited or keys.get(url, ""))) if url else None
    followed = tuple(Server(other, key) for other, key in keys.items() if other not in (url, saved["team"]))
    return Settings(home, team, followed, _seconds(timeout or os.environ.get("CQ_TIMEOUT")), _cache_units())


def save_server(url: str, key: str = "", *, team: bool, home: str | None = None) -> Server:
    """Follow a server. With `team`, it replaces the one where proposals go."""
    server = Server(normalise_url(url), _checked_key(key))
    with _editing(home_folder(home)) as saved:
        if team:
            saved["servers"].pop(saved["team"], None)
            saved["team"] = server.url
        saved["servers"][server.url] = server.key
    return server


def saved_servers() -> list[Server]:
    return [Server(url, key) for url, key in _read(home_folder())["servers"].items()]


def saved_key(url: str) -> str:
    return dict(saved_servers()).get(url, "")


def forget_server(url: str, home: str | None = None) -> bool:
    """Drop a server and its key from the file, and say whether it was there."""
    url = normalise_url(url)
    with _editing(home_folder(home)) as saved:
        if saved["team"] == url:
            saved["team"] = ""
        return saved["servers"].pop(url, None) is not None


def normalise_url(address: str) -> str:
    """One spelling for each server, since its cache, outbox and key are all filed under it."""
    if not address.strip():
        return ""
    from urllib.parse import urlsplit

    problem = InvalidInputError("addr", "must be like https://cq.example.com, with no user name or query")
    try:
        parts = urlsplit(address.strip())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        host = parts.netloc.lower().removesuffix(f":{default_port}") if parts.port else parts.netloc.lower()
    except (KeyError, ValueError):
        raise problem from None
    if not parts.hostname or "@" in host or parts.query or " " in host or not address.strip().isprintable():
        raise problem
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"


def _checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidInputError("api_key", "holds characters that no key has")
    return key


def _seconds(duration: float | str | None) -> float | None:
    """A number of seconds, or a duration as upstream's `--timeout` takes it: `500ms`, `1m30s`."""
    if not duration:
        return None
    import re

    part = r"(\d+(?:\.\d+)?)(ms|s|m|h|$)"
    text = str(duration).strip()
    if not re.fullmatch(f"(?:{part})+", text):
        raise InvalidInputError("timeout", "must be a number of seconds, or a duration such as 500ms or 1m30s")
    return min(sum(float(number) * _SECONDS[unit or "s"] for number, unit in re.findall(part, text)), 86400) or None


def _cache_units() -> int:
    text = os.environ.get("CQ_CACHE_UNITS", "").strip() or str(DEFAULT_CACHE_UNITS)
    if not text.isdecimal():
        raise InvalidInputError("CQ_CACHE_UNITS", "must be a whole number")
    return int(text)


def _read(home: str) -> dict[str, Any]:
    path = os.path.join(home, SETTINGS_FILE)
    try:
        with open(path, "rb") as file:
            saved = json.load(file)
        servers = {normalise_url(url): key.strip() for url, key in saved.get("servers", {}).items()}
        return {"team": normalise_url(saved.get("team", "")), "servers": servers}
    except FileNotFoundError:
        return {"team": "", "servers": {}}
    except (ValueError, AttributeError, InvalidInputError) as error:
        raise CqError(f"{path} is damaged ({error}): correct it, or delete it and connect again") from None


@contextmanager
def _editing(home: str) -> Iterator[dict[str, Any]]:
    from filelock import FileLock

    os.makedirs(home, mode=0o700, exist_ok=True)
    with FileLock(os.path.join(home, "settings.lock")):
        saved = _read(home)
        yield saved
        write_private(os.path.join(home, SETTINGS_FILE), json.dumps(saved, indent=2) + "\n")


def write_private(path: str, text: str) -> None:
    """Replace a file in one step, readable by its owner only."""
    import tempfile

    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=os.path.dirname(path), delete=False) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)
