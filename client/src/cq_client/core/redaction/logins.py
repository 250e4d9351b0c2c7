"""Passwords that only their place gives away: an argument of a call, a pipe into a login, a part of an address.

No name vouches for such a value, so it must also look like a password and like nothing else.
"""

from __future__ import annotations

from cq_client.core.redaction.values import compiled, is_strong_password

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cq_client.core.redaction import Span

_REACH = 160
_VALUE = r"""["'`]?(?<![\w!#%^&*+])(?P<value>\w[\w!#%^&*+]{7,39}+)["'`]?"""
_AFTER_A_USER = r"""\w{0,12}\((?:[^()\n,]{1,60}, ?){1,2}?(?=["'])§[,)]"""
_IN_OTHER_LANGUAGES = ("passwort", "contraseña", "mot de passe", "senha", "пароль")
_PIPED = r"""(?:echo|printf) (?:-n )?(?:["']?\w{1,32}:)?§ ?\|[^|\n]{0,80}"""

# A literal that is looked for first, and the pattern around it, in lower case. `§` is the value.
_PLACES = (
    *((call, call + _AFTER_A_USER) for call in ("login", "connect", "credential", "authenticate", "wifi.begin")),
    *((reader, _PIPED + reader) for reader in ("password-stdin", "sudo -s", "chpasswd")),
    (" password", r"§ (?:is|was|as) (?:the|our|my|its) (?:\w{1,20} ){0,2}password"),
    ("password*", r"password\*\*:? ?§"),
    ("password:*", r"password:\*\* ?§"),
    ("password |", r"password \| ?§"),
    *((word, word + r"(?: \w{1,12}){0,3}?:? §") for word in _IN_OTHER_LANGUAGES),
    ("psk", r"\bpsk[ =:]{1,3}§"),
    (" pw", r" pw[ =:]{1,3}§"),
    ("-passin", "-passin pass:§"),
    ("securestring", "securestring (?:-string )?§"),
    ("/user:", r"/user:\S{1,60} §"),
    ("add_user", r"add_user \S{1,60} §"),
    ("smbclient", r"-u \w{1,60}%(?P<value>[^\s'\"]{8,40})"),
    ("sqlplus", r"sqlplus (?:-\w )?\w{1,30}/§"),
    ("@tcp(", r":§@tcp\("),
    (":5432:", r":5432:[\w*-]{1,60}:[\w*-]{1,60}:§"),
)


def passwords_by_place(text: str, lowered: str) -> Iterator[Span]:
    for literal, pattern in _PLACES:
        position = 0
        while (found := lowered.find(literal, position)) >= 0:
            position = found + _REACH
            around = compiled(pattern.replace("§", _VALUE)).finditer(lowered, max(0, found - _REACH), position + _REACH)
            for match in around:
                start, end = match.span("value")
                if is_strong_password(text[start:end]):
                    yield start, end, "password"
