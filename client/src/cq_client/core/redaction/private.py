"""Finds what ties terminal output to a person or a network: home folders, email and network addresses."""

from __future__ import annotations

from cq_client.core.redaction.values import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cq_client.core.redaction import Span

# Each pattern starts at a literal, so that `re` skips ahead quickly; what precedes it is read afterwards.
_NAME = r"[\w$-]++(?>[.'@][\w-]++)*+"
_UNIX_HOME = rf"/(?:home|Users)/(?!Shared\b|linuxbrew\b){_NAME}(?:(?: [A-Z][\w'-]{{1,20}}){{1,2}}(?=/))?"
_WINDOWS_HOME = rf":[\\/]{{1,4}}(?i:users)[\\/]{{1,4}}(?!Public\b){_NAME}(?:(?: [\w.'()-]{{1,20}}){{1,2}}(?=[\\/]))?"
_BEFORE_HOME = r"(?:(?<![\w.~)}\]-])|(?<=\\[nt])|(?<=\dm)|(?<=-[IL]))(?:(?:/mnt|/cygdrive)?/[a-z]|/var|/usr|/export)?\Z"
_DOMAIN = r"@(?:[^\W_][\w-]{0,62}+\.){1,8}[^\W\d_]{2,24}(?![\w-]|\.\w)"
_NOT_MAIL = (
    r"git@|.*@(?:\d+x\.|v?\d+\.\d|openssh\.com|libssh\.org)"
    r"|.*\.(?:service|socket|timer|target|mount|slice|png|jpe?g|svg|webp|[jt]sx?|json|rb|py|tgz|patch|T)$"
)
_IPV4_END = r"\.\d{1,3}\.\d{1,3}\.\d{1,3}(?!\w|\.\w|-[A-Za-z]|-\d{1,3}(?![\d.]))"
_SAYS_VERSION = (
    r"(?i)(?:version|\bver|\bv|release|build|assembly|[=<>~!]=|~>|[a-z]{2}-|chrome/|firefox/)[\s:='\"(]{0,3}\Z"
)
_SAYS_ADDRESS = (
    r"(?i)(?://|@|\b(?:ip|host|addr\w*|from|to|on|at|via|tcp|udp|server|client|inet|ping|ssh|e[a-z]{6,}))\W{0,3}\Z"
)
_SAME_EVERYWHERE = ("127.", "0.", "255.", "169.254.169.254")
_COLON_RUN = r":[0-9A-Fa-f]{0,4}:[0-9A-Fa-f:]*+"


def find_private(text: str) -> list[Span]:
    """`(start, end, kind)` of each home folder, email address, IP address and hardware address."""
    spans: list[Span] = []
    if "/home/" in text or "sers" in text:
        spans += _home_folders(text)
    if "@" in text:
        spans += _email_addresses(text)
    if "." in text:
        spans += _ipv4_addresses(text)
    if ":" in text:
        spans += _colon_addresses(text)
    return spans


def _start_of(pattern: str, text: str, end: int, reach: int) -> int:
    """Where `pattern`, which ends with `\\Z`, starts in the stretch before `end`; -1 if it does not match."""
    match = compiled(pattern).search(text, max(0, end - reach), end)
    return match.start() if match else -1


def _home_folders(text: str) -> Iterator[Span]:
    for match in compiled(_WINDOWS_HOME).finditer(text):
        if _start_of(r"(?:(?<![A-Za-z])|(?<=\\n)|(?<=\dm))[A-Za-z]\Z", text, match.start(), 1) >= 0:
            yield match.start() - 1, match.end(), "home folder"
    for match in compiled(_UNIX_HOME).finditer(text):
        start = _start_of(_BEFORE_HOME, text, match.start(), 11)
        is_page = match[0].endswith((".html", ".php", ".erb", ".js", ".tsx", ".vue"))
        if start >= 0 and not is_page and not text.endswith(("GET ", "POST "), 0, start):
            yield start, match.end(), "home folder"


def _email_addresses(text: str) -> Iterator[Span]:
    for match in compiled(_DOMAIN).finditer(text):
        start = _start_of(r"(?<!\\)\w[\w.+%'-]*+\Z", text, match.start(), 64)
        if start >= 0 and not compiled(_NOT_MAIL).match(text, start, match.end()):
            yield start, match.end(), "email address"


def _ipv4_addresses(text: str) -> Iterator[Span]:
    for match in compiled(_IPV4_END).finditer(text):
        start = _start_of(r"(?:(?<![\w.])|(?<=\\[nt])|(?<=\dm)|(?<=\.\.))\d{1,3}\Z", text, match.start(), 3)
        address = text[start : match.end()]
        if start < 0 or address.startswith(_SAME_EVERYWHERE):
            continue
        parts = address.split(".")
        if all(int(part) < 256 and part == str(int(part)) for part in parts) and not _is_version(text, start, parts):
            yield start, match.end(), "IP address"


def _is_version(text: str, start: int, parts: list[str]) -> bool:
    end = start + len(".".join(parts))
    if compiled(r":\d{2}| port \d").match(text, end) or parts[:2] == ["192", "168"]:
        return False
    if _start_of(_SAYS_VERSION, text, start, 12) >= 0:
        return True
    # Rails 7.0.4.3 and System.Runtime 4.2.0.0 could be addresses, but versions have small numbers.
    small = int(parts[0]) < 10 and int(parts[1]) < 30 and int(parts[3]) < 30
    return small and (parts[3] == "0" or _start_of(_SAYS_ADDRESS, text, start, 16) < 0 or _is_upgrade(text, start))


def _is_upgrade(text: str, start: int) -> bool:
    return _start_of(r"(?i)grad|updat|bump|version|\bpin", text, start, 60) >= 0


def _colon_addresses(text: str) -> Iterator[Span]:
    for match in compiled(_COLON_RUN).finditer(text):
        if ("::" not in match[0] and match[0].count(":") < 5) or text[match.end() : match.end() + 1].isalnum():
            continue
        start = _start_of(r"(?<![\w:])[0-9A-Fa-f]{2,4}\Z", text, match.start(), 4)
        if start < 0:
            continue
        address = text[start : match.end()].rstrip(":")
        if compiled(r"\w\w(?::\w\w){5}").fullmatch(address):
            yield start, start + len(address), "hardware address"
        elif compiled(
            r"(?i)(?:[23]\w{3}|f[cde]\w\w)(?:(?::\w{1,4}){7}|(?=.*::)(?:::?\w{1,4}){1,6})(?::\d+)?"
        ).fullmatch(address[:50]) and not address.startswith(("feed", "fee")):
            yield start, start + len(address), "IP address"
