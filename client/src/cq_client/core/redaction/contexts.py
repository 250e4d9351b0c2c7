"""Credentials that their surroundings give away: assignments, headers, URLs, command lines and sentences.

Each rule starts at a literal in the lowercased text and reads a bounded stretch from there.
"""

from __future__ import annotations

import re
from binascii import Error, a2b_base64

from cq_client.core.redaction.logins import passwords_by_place
from cq_client.core.redaction.values import compiled, is_password, is_placeholder, is_token, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from cq_client.core.redaction import Span

    Rule = Callable[[str, str, int], Span | None]

_QUOTED = r"""\\?(?P<quote>["'`])(?P<quoted>(?>(?!\\?(?P=quote))[^\n]){1,2000}+)\\?(?P=quote)"""
# A bare value holds few signs that could assign another, or `key=key=…` would be read anew from each name.
_PLAIN = r"""[^\s"'`\\,;<\x1b=:>(]"""
_VALUE = rf"""(?:{_QUOTED}|["'`]?(?P<bare>(?=\S){_PLAIN}{{0,2000}}+(?>[=:>(]{{1,3}}+{_PLAIN}{{0,2000}}+){{0,3}}+))"""
_REST_OF_NAME = r"(?:word|wd|phrase|code|s|[_-]?(?:base|value|prod|production|staging|dev|live|data)|_?\d)?"
_ASSIGNS = (
    r"""\\?["'`]?\]?(?:: ?(?:str|string)(?= ?=))?(?P<sign>[ \t]{0,40}+(?:=>|:=|[:=](?![=:]))[ \t]{0,40}+|>"""
    r"""|["'], ?(?=["'])|\((?=["'])|["']?,?\s{1,40}+["']?value["']?[:=] ?|[ \t]{1,8}+)(?:[bru](?=["']))?"""
)
_PASSWORD_NAME = r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pw)|(?:db|require|store|key|ssh|src)pass|pwd)_?\d?$"
_NOT_A_SECRET_NAME = (
    r"(?:pub(?:lic|lishable)?|page|next|continuation|sync|resume|cancel\w*|idempotency|cache|partition|primary|foreign"
    r"|sort|row|object|s3|gpg|pgp|host|site|project|hashed|encrypted|(?<![a-z])(?:proxy|fastcgi|uwsgi)(?=_pass$))"
    r"[_.-]?(?:key|token|keytoken|pass|password)s?$|^(?:old)?pwd$"
)
_SECRET_KEY_NAME = (
    r"(?:api|access|secret|private|account|sign(?:ing)?|encryption|master|licen[sc]e|app|application|client|auth"
    r"|subscription|shared|admin|service|session|role|hmac|jwt|consumer|write|deploy|storage|functions)[_. -]?key"
)
_SENTENCE = (
    r"(?:word|phrase|wd)?s?\b(?:(?: [\w'@.-]{1,30}){0,6}? (?:is|was|to|as|being|be|of|remains|now|still|ist|es|est)"
    rf"(?: (?:now|still|just|always|currently|simply|set to))?:?| \(|,| -|(?: [\w'@.-]{{1,30}}){{1,5}}:) ?{_VALUE}"
)
_LONG_VALUE = r"(?<![\w+/.$-])[\w+/-]{20,2000}+={0,2}(?![\w(]|\.\w)"
_NOT_SECRET = (
    r"public|fingerprint|sha-?\d|md5|hash|digest|commit|checksum|integrity|ssh-|ecdsa|\bid\b|_id|uuid|thumbprint"
    r"|gpg|pgp|keyserver|recv-key|cache|idempoten|revision|nonce|pubkey|://|cursor|pagina|\bpk_|trace|certificate"
)
# A program, and what comes before the password among its arguments.
_COMMANDS = (
    r"(?:mysql\w*|mariadb[\w-]*|7za?|unrar)\b[^\n|;]{0,200}? -p(?! )"
    r"|(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo\w*|sqlcmd|bcp|mosquitto_\w+|ipmitool|(?:un)?zip)\b"
    r"[^\n|;]{0,200}? ?(?<= )-[pP] ?"
    r"|redis-cli\b[^\n|;]{0,200}? -a |ldap\w+[^\n|;]{0,200}? -w "
    r"|htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,60} "
)
_USER_FLAG = r"""-(?:u|-user|-auth|-proxy-user)[ =]?["']?[\w.@$-]{1,80}:(?P<bare>[^\s"'`]{4,500})"""


def credentials_in_context(text: str) -> list[Span]:
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    spans = list(passwords_by_place(text, lowered))
    for anchor, rule in _RULES:
        if anchor in lowered:
            spans += _apply(rule, anchor, text, lowered)
    if " -" in text and any(map(text.__contains__, (" -p", " -P", " -a ", " -w ", "htpasswd"))):
        spans += _command_passwords(text)
    return spans


def _apply(rule: Rule, anchor: str, text: str, lowered: str) -> Iterator[Span]:
    position = 0
    while (found := lowered.find(anchor, position)) >= 0:
        position = found + len(anchor)
        if span := rule(text, lowered, position):
            yield span
            position = max(position, span[1])


def _value(text: str, match: re.Match[str]) -> tuple[int, str]:
    """Where the matched value starts, and the value in its own case, without the punctuation that follows it."""
    if match["quoted"]:
        return match.start("quoted"), text[match.start("quoted") : match.end("quoted")]
    value = text[match.start("bare") : match.end("bare")]
    value = compiled(r"&(?=[\w.-]{1,40}=)").split(value, 1)[0]
    return match.start("bare"), value.rstrip(".:?" if "{" in value or "[" in value else ".:?)]}")


def _named(text: str, lowered: str, position: int) -> Span | None:
    """The anchor ends a name or a noun: `DB_PASSWORD=…`, `"token": "…"`, `--secret …`, `the password is …`."""
    if match := compiled(f"{_REST_OF_NAME}(?P<end>){_ASSIGNS}{_VALUE}").match(lowered, position):
        start, value = _value(text, match)
        if len(value) >= 6 and not value.isalpha() or len(value) >= 10:  # fmt: skip # noqa: RUF021
            before = text[max(0, position - 60) : match.end("end")]
            if kind := _assigned_kind(before, match["sign"], value, bool(match["quoted"])):
                return start, start + len(value), kind
    return _spoken_password(text, lowered, position) or _token_nearby(text, lowered, position)


def _assigned_kind(before: str, sign: str, value: str, quoted: bool) -> str:
    written = before[len(before.rstrip(_NAME_CHARACTERS)) :]
    name = written.lower()
    if compiled(_NOT_A_SECRET_NAME).search(name) and (name != "pwd" or "/" in value or "\\" in value):
        return ""
    if not quoted and compiled(r"[\w.:>$!?-]*[a-z_]{3}[!?]?[(\[]|\w+\.\w+\.\w+$").match(value):
        return ""  # a call, a subscript or an attribute
    flag = name.startswith("-")
    literal = (quoted and (flag or not sign.isspace())) or flag or (sign == "=" and written.isupper())
    if compiled(_PASSWORD_NAME).search(name) or (name.endswith(("secret", "secret_key")) and literal and not flag):
        return "password" if _is_assigned_password(name, sign, value, literal) else ""
    if " " in value or not is_token(value) or (sign.isspace() and not flag):
        return ""
    if "key" in name[-9:] and not compiled(_SECRET_KEY_NAME).search(before[-30:].lower()):
        in_query = before[: -len(written)].endswith(("?", "&"))
        return "API key" if in_query or (written.isupper() and "_KEY" in written) else ""
    return "API key" if "key" in name else "secret" if "secret" in name else "token"


def _is_assigned_password(name: str, sign: str, value: str, literal: bool) -> bool:
    if " " in value:  # a label or a message, unless it is a passphrase
        return "phrase" in name and value.islower() and value.count(" ") >= 3 and not is_placeholder(value)
    if sign.isspace() or "," in sign:
        if name in ("pass", "pw") or not compiled(r"\d").search(value):
            return (name != "pass" and is_token(value)) or (name[0] == "-" and is_password(value, literal=False))
        return is_password(value.removeprefix("pass:"), literal=name[0] == "-")
    if name == "pass" and not literal and sign != "=":  # a test runner's verdict
        return value.isalnum() and not value.lower().startswith("test") and is_token(value)
    return is_password(value, literal)


def _spoken_password(text: str, lowered: str, position: int) -> Span | None:
    if not lowered.startswith(("password", "passphrase", "passwd"), position - 4):
        return None
    if match := compiled(_SENTENCE).match(lowered, position):
        start, value = _value(text, match)
        plausible = compiled(r"[^\s()/=\[\]]+").fullmatch(value) and not compiled(_NOT_SECRET).search(match[0])
        if plausible and not value[0].isdigit() | value.startswith("-") and is_password(value, literal=False):
            return start, start + len(value), "password"
        if plausible and is_token(value):
            return start, start + len(value), "password"
    return None


def _token_nearby(text: str, lowered: str, position: int) -> Span | None:
    """A long random value later in the same sentence as the noun."""
    reach = compiled(rf"(?:word)?s?[ ,:](?:[^\n.]){{0,50}}?(?P<value>{_LONG_VALUE})").match(lowered, position)
    if not reach:
        return None
    start, end = reach.span("value")
    noun, value = lowered[max(0, position - 24) : position], text[start:end]
    if compiled(_NOT_SECRET).search(lowered, max(0, position - 24), start + 7) or not is_token(value):
        return None
    if compiled(r"[=(]|>>").search(lowered, position, start - 1):  # code, not a sentence
        return None
    named = compiled(rf"(?:{_SECRET_KEY_NAME}|secret|token)$").search(noun)
    if value in (value.lower(), value.upper()):  # could be a hash or an id, so the sentence must leave no doubt
        adjacent = compiled(r"(?: is| was)?:? [`'\"(]?").fullmatch(lowered, position, start)
        return (start, end, "secret") if named and adjacent else None
    return (start, end, "secret") if named or compiled(r"\b(?:key|credential)$").search(noun) else None


def _authorization(text: str, lowered: str, position: int) -> Span | None:
    header = r"""(?:orization)?\\?["']?\]?(?: ?[:=,]>? ?| )\\?["'`]?(?:(?:basic|token|apikey|api-key|bot|key|ssws) )?"""
    match = compiled(header + r"([\w+/.~-]{8,4000}+=*)").match(lowered, position)
    if match and ((value := text[match.start(1) : match.end()]) and (_is_login(value) or is_token(value))):
        return *match.span(1), "authorization header"
    if match := compiled(r"""(?: ?= ?|: )?[(\[]["'][\w.@-]{1,60}["'], ?""" + _VALUE).match(lowered, position):
        start, value = _value(text, match)
        if match["quoted"] and is_password(value, literal=False):
            return start, start + len(value), "password"
    return None


def _scheme(text: str, lowered: str, position: int) -> Span | None:
    """`Bearer …` or `Basic …`, wherever it stands."""
    match = compiled(r"[\w+/~-]{8,4000}+(?:\.[\w+/~-]{1,4000}+){0,4}=*").match(text, position)
    if match and (_is_login(match[0]) if lowered[position - 2] == "c" else is_token(match[0])):
        return *match.span(), "authorization header"
    return None


def _is_login(value: str) -> bool:
    """Whether this is `user:password` in base64."""
    try:
        login = compiled(r"([ -9;-~]*):([ -~]+)\n?").fullmatch(a2b_base64(value.encode() + b"==").decode("latin-1"))
    except Error:
        return False
    return bool(login and len(login[0]) > 6 and _is_login_password(login[1], login[2]))


def _is_login_password(user: str, password: str) -> bool:
    return password != user and len(password) > 3 and not is_placeholder(password) and password != "open sesame"


def _url(text: str, lowered: str, position: int) -> Span | None:
    login = r"""([^\s:/"'`<>]{0,200}+)(?::(?!\d{1,5}[/?#,])((?:(?!://)[^\s"'`<>]){1,500}?))?@(?=[\w\[$<{(/])"""
    match = compiled(login + r"(?![^\s/\"'`,]{0,100}@)").match(text, position)
    if match and match[2] and _is_login_password(match[1], match[2]) and "@" not in match[1][-1:]:
        return *match.span(2), "password in a URL"
    if match and is_token(match[1]) and "." not in match[1] and "sentry" not in lowered[match.end() : match.end() + 40]:
        return *match.span(1), "token in a URL"
    return None


def _user_flag(text: str, lowered: str, position: int) -> Span | None:
    match = compiled(_USER_FLAG).match(text, text.rfind(" ", 0, position) + 1)
    if match and is_password(match["bare"], literal=False):
        return *match.span("bare"), "password"
    return None


def _login_pair(text: str, lowered: str, position: int) -> Span | None:
    """`log in with admin / …`."""
    pair = r"s?:? (?:(?:with|as|using|is|are|was|were) )?[\w.@-]{2,40}(?: / |/|:| and )"
    if match := compiled(pair + _VALUE).match(lowered, position):
        start, value = _value(text, match)
        mixed = compiled(r"(?=.*[a-z])(?=.*[A-Z])[^\s/.()=]{8,}").fullmatch(value)
        if mixed and is_password(value, literal=False) and (looks_random(value) or not value.isalnum()):
            return start, start + len(value), "password"
    return None


def _sql_password(text: str, lowered: str, position: int) -> Span | None:
    match = compiled(rf"(?:with \w{{1,40}} )?by {_VALUE}").match(lowered, position)
    if match and match["quoted"] and is_password(_value(text, match)[1], literal=True):
        return *match.span("quoted"), "password"
    return None


def _session(text: str, lowered: str, position: int) -> Span | None:
    """A session cookie, or the signature that makes a URL a credential."""
    match = compiled(r"(?:ion)?(?:[_-]?id)?=([\w%+/.-]{20,2000}+=*)|(?:nature)?=([\w%+/-]{32,500}+=*)").match(
        lowered, position
    )
    if not match or not is_token(text[match.start(match.lastindex or 0) : match.end()]):
        return None
    before = lowered[max(0, position - 200) : position].rpartition("\n")[2]
    if "cookie" in before or before.endswith(("&sig", "?sig", "-amz-sig", "-goog-sig")):
        return *match.span(match.lastindex or 0), "session token"
    return None


def _command_passwords(text: str) -> Iterator[Span]:
    for match in compiled(f"(?:{_COMMANDS}){_VALUE}").finditer(text):
        start, value = _value(text, match)
        if not compiled(r"[\d:.]+(?:/\w+)?|-.*").fullmatch(value) and is_password(value, literal=True):
            yield start, start + len(value), "password"


_NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
_RULES: tuple[tuple[str, Rule], ...] = (
    *((anchor, _named) for anchor in ("pass", "pwd", "_pw", "secret", "token", "key", "credential")),
    ("auth", _authorization),
    ("bearer ", _scheme),
    ("basic ", _scheme),
    ("://", _url),
    (" -u", _user_flag),
    (" --user", _user_flag),
    (" --auth", _user_flag),
    ("identified ", _sql_password),
    *((anchor, _login_pair) for anchor in ("log in", "login", "sign in", "logged in", "credential", "creds")),
    ("sess", _session),
    ("sig", _session),
)
