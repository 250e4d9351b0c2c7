"""Credentials that their own shape gives away: vendors' tokens, JWTs and private keys."""

from __future__ import annotations

import re
from functools import cache

from cq_client.core.redaction.values import compiled, is_token, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cq_client.core.redaction import Span

# `@` is any letter or digit. Each pattern starts with a literal, which lets `re` skip to the places that can match.
_UNMISTAKABLE = (
    ("cq API key", r"cqa\.v1\.[0-9a-f]{32}\.[a-z2-7]{52}"),
    ("GitHub token", r"gh[pousr]_@{36,}"),
    ("GitHub token", r"github_pat_@{20,30}_\w{40,}"),
    ("GitLab token", r"gl(?:pat|dt|rt|ptt|cbt|soat|oas|ft|imt|agent)-[\w-]{20,}(?:\.\w\w\.@{9})?"),
    ("npm token", r"npm_@{36,}"),
    ("PyPI token", r"pypi-Ag[\w-]{50,}"),
    ("Slack token", r"x(?:ox[abeoprs]|app)-\d[\w-]{20,}"),
    ("Anthropic key", r"sk-ant-[a-z]{3,8}\d\d-[\w-]{20,}"),
    ("Google key", r"AIza[\w-]{35,}"),
    ("Google key", r"GOCSPX-[\w-]{28,}"),
    ("Google token", r"ya29\.[\w-]{30,}(?:\.[\w-]{30,})?"),
    ("SendGrid key", r"SG\.[\w-]{20,24}\.[\w-]{40,}"),
    ("Vault token", r"hv[sbr]\.[\w-]{24,}"),
    ("Telegram token", r"A(?<=\d{8}:A)A[\w-]{32,}"),
    ("Terraform token", r"a(?<=@{14}\.a)tlasv1\.[\w-]{60,}"),
    ("webhook secret", r"hooks\.slack\.com/(?:services|workflows|triggers)/T\w{6,12}/[\w/]{24,}"),
    ("webhook secret", r"discord(?:app)?\.com/api/webhooks/\d{15,22}/[\w-]{50,}"),
    ("private key", r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    ("private key", r"LS0tLS1CRUdJTi[\w+/]{0,14}(?:BQUklWQVRF|UFJJVkFURS|SSVZBVEUg)[\w+/]{40,}=*"),  # PEM in base64
)
# These count only at the start of a word.
_AT_WORD_START = (
    ("AWS access key", r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?!@)"),
    ("JWT", r"e(?<![_-]e)yJ[\w-]{10,}+\.[\w-]{2,}+\.[\w-]{16,}(?:\.[\w-]{16,}){0,2}"),
    ("Stripe key", r"sk_(?:live|test)_@{20,}"),
    ("Stripe key", r"rk_(?:live|test)_@{20,}"),
    ("webhook secret", r"whsec_[A-Za-z0-9+/]{24,}=*"),
    ("OpenAI key", r"sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{32,}|@{32,})"),
    ("Hugging Face token", r"hf_@{34,}"),
    ("DigitalOcean token", r"do[opr]_v1_[0-9a-f]{64}"),
    ("Docker token", r"dckr_(?:pat|oat)_[\w-]{24,}"),
    ("Shopify token", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"),
    ("Twilio key", r"SK[0-9a-f]{32}(?!@)"),
    ("Databricks token", r"dapi[0-9a-f]{32}"),
    ("Azure secret", r"Q(?<=[\w~.-]{3}\dQ)~[\w~.-]{31,34}"),
    ("RubyGems key", r"rubygems_[0-9a-f]{48}"),
    ("NuGet key", r"oy2[a-z0-9]{43}(?!@)"),
    ("Discord token", r"M[\w-]{23,26}\.[\w-]{6}\.[\w-]{27,38}(?![\w-])"),
)
# Prefixes that could also start a name, so the rest must look random.
_VENDOR_PREFIXES = (
    "gsk_ xai- pplx- r8_ lin_api_ ntn_ secret_ sbp_ sb_secret_ sntrys_ sntryu_ glsa_ glc_ pul- PMAK- NRAK- figd_ nfp_"
    " dp.pt. dp.st. pscale_tkn_ pscale_pw_ tskey- sq0atp- sq0csp- xkeysib- ATATT3 AKCp ops_ey lsv2_ fm2_ fo1_ sk_ tvly-"
)
_WORD_START = r"(?:(?<!@.)|(?<=\\[nrt].)|(?<=%[0-9A-F]{2}.)|(?<=[\[;]\dm.)|(?<=[\[;]\d\dm.))"
_KINDS = [kind for kind, _ in (*_UNMISTAKABLE, *_AT_WORD_START)]
_FILLER = r"(?i:x{8})|0{16}|EXAMPLE|(?i:your[_-]?(?:api|token|key|secret|access)|placeholder|redacted)"

_WORD_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
_SHAPE = bytes(ord("w" if byte in _WORD_CHARACTERS else "." if byte in b".:/+=~" else " ") for byte in range(256))
_LONG_RUN = b"w" * 20

# After the header come its options, then lines of base64; a line break may be escaped, indented or quoted.
_GAP = r"""(?>\\+[nr]|[\s"'+,>#])*+"""
_PRIVATE_KEY = (
    rf"-----? ?BEGIN [A-Z0-9 ]{{0,24}}PRIVATE KEY(?: BLOCK)? ?-----?"
    rf"(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,80}}){{0,4}}"
    rf"(?P<body>(?>{_GAP}[A-Za-z0-9+/=]{{16,}}+)++)"
    rf"(?:(?:{_GAP}[A-Za-z0-9+/=.]{{1,15}}+){{0,2}}{_GAP}-----? ?END [A-Z0-9 ]{{0,24}}PRIVATE KEY(?: BLOCK)? ?-----?)?"
)
_KEY_WITHOUT_HEADER = r"(?m)^(?>[A-Za-z0-9+/=]++\r?\n)++(?P<footer>-----END [A-Z0-9 ]{0,24}PRIVATE KEY-----)?"
_PUTTY_KEY = r"Private-Lines: \d+(?:\s+[A-Za-z0-9+/=]{16,})+"


@cache
def _tokens() -> re.Pattern[str]:
    """Every format as one pattern; an empty group after each tells which matched."""
    vendors = [re.escape(prefix) + r"[\w-]{28,}" for prefix in _VENDOR_PREFIXES.split()]
    bounded = [pattern for _, pattern in _AT_WORD_START] + vendors
    patterns = [pattern for _, pattern in _UNMISTAKABLE]
    patterns += [pattern if "(?<=" in pattern else pattern[0] + _WORD_START + pattern[1:] for pattern in bounded]
    return re.compile("|".join(f"{pattern}()" for pattern in patterns).replace("@", "[A-Za-z0-9]"), re.ASCII)


def credentials_by_format(text: str) -> list[Span]:
    """Every format has a long run of word characters, so only the words around such runs meet a pattern."""
    spans = list(_private_keys(text)) if "PRIVATE KEY" in text or "Private-Lines" in text else []
    shape = text.encode("ascii", "replace").translate(_SHAPE)
    end = 0
    while (run := shape.find(_LONG_RUN, end)) >= 0:
        start = shape.rfind(b" ", 0, run) + 1
        end = shape.find(b" ", run) % (len(shape) + 1)
        for match in _tokens().finditer(text, start, end):
            if kind := _kind(match):
                spans.append((*match.span(), kind))
    if spans and any(kind == "AWS access key" for _, _, kind in spans):
        partners = compiled(r"(?<![\w+/])[A-Za-z0-9+/]{40}(?![\w+/=])").finditer(text)
        spans += [(*m.span(), "AWS secret key") for m in partners if not m[0].islower() and is_token(m[0])]
    return spans


def _kind(match: re.Match[str]) -> str:
    index = (match.lastindex or 0) - 1
    if compiled(_FILLER).search(match[0]):
        return ""
    if index < len(_KINDS):
        return _KINDS[index]
    return "API token" if looks_random(match[0][-24:]) else ""


def _private_keys(text: str) -> Iterator[Span]:
    for match in compiled(_PRIVATE_KEY).finditer(text):
        if len(set(match["body"])) > 12:
            yield *match.span(), "private key"
    yield from ((*m.span(), "private key") for m in compiled(_KEY_WITHOUT_HEADER).finditer(text) if _is_key_tail(m))
    yield from ((*m.span(), "private key") for m in compiled(_PUTTY_KEY).finditer(text))


def _is_key_tail(match: re.Match[str]) -> bool:
    return bool(match["footer"]) and len(match[0]) > 80 and looks_random(match[0])
