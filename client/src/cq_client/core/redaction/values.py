"""Tells a secret from what stands in its place: a placeholder, a variable, a type or a word."""

# ruff: noqa: SIM905
from __future__ import annotations

import re
from functools import cache

MARKER = "[REDACTED]"

compiled = cache(re.compile)  # on first use, since the hook imports this package and seldom needs a pattern

# For each letter, the letters that often follow it in English words and identifiers.
_FOLLOWERS = {
    "a": "bcdfgiklmnprstuvwxy", "b": "aeijlorsuy", "c": "acehiklortuy", "d": "abdeilorsuy", "e": "abcdefglmnpqrstvwxy",
    "f": "aefilortuy", "g": "aeghilnorsu", "h": "aeiortu", "i": "abcdefglmnoprstvxz", "j": "aeosu", "k": "aeisu",
    "l": "adeilostuy", "m": "abeilmopsuy", "n": "acdefgiklnopstuvy", "o": "abcdfgiklmnoprstuvwx", "p": "aehiloprstuy",
    "q": "lu", "r": "acdegiklmnorstuvy", "s": "acehiklopqstuwy", "t": "acehiloprstuy", "u": "abcdefgilmnprst",
    "v": "aeio", "w": "aehinors", "x": "eipt", "y": "elmnopst", "z": "aeio",
}  # fmt: skip
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"
_REFERENCE = (
    r"\$[A-Za-z_][A-Za-z_:]*\d?(?:\W|$)|\$\d$|\$2[aby]\$|\$(?:argon2|\d\$)|[<\[{(/~*&@:!]\W*[A-Za-z_][\w ./-]*[>\]})]?$"
    r"|%\w+%|%[(s]|\.\.?/|[A-Za-z]:\\|[a-z][a-z0-9+]*://|arn:|ENC[\[(]|vault:|(?:pbkdf2_)?sha\d+[:$-]"
)
_ALGORITHM = r"(?i:sha(?:256|384|512)|pbkdf|hmac|aes(?:128|256)|oauth|base64|x509|pkcs|ecdsa|argon2|saml2)"
_TEMPLATE = r"\$[{(]|[#{]\{|<%|\{\w*\}|<[\w -]+>|\.\.\.|…|\*\*\*|•|(?i:x{5})|\[REDACTED"
_SAYS_SO = frozenset(
    "your yours example examples changeme change placeholder dummy fake sample redacted here replace insert todo"
    " masked hidden filtered removed".split()
)
_NAMES_A_SECRET = frozenset("password passwd pass pwd pw passphrase secret token key credentials hash".split())
_STAND_INS = _NAMES_A_SECRET | frozenset(
    "my the a an some new old super very top strong secure long random test testing dev local db user username name"
    " admin"
    " root guest foo bar baz abc xxx xyz api access app auth me not real none null true false postgres mysql redis"
    " mypassword mypass mysecret mysecretpassword supersecret secretpassword newpassword testpass testpassword"
    " yourpassword dbpass dbpassword apikey p ss ssw rd ssword word oauth basic x required string value".split()
)


def looks_random(value: str) -> bool:
    """Whether few neighbouring characters belong together as they would in words, names or numbers."""
    value = value[:200]
    if compiled(r"(?=.*[a-fA-F])(?=.*\d)[0-9a-fA-F-]{16,}").fullmatch(value):
        return True
    neighbours = sum(len(run) - 1 for run in compiled(r"[A-Za-z0-9]+").findall(value))
    natural = sum(len(number) - 1 for number in compiled(r"(?<![A-Za-z0-9])\d+|\d+(?![A-Za-z0-9])").findall(value))
    for piece in compiled(_PIECE).findall(value):
        word = piece.lower()
        natural += sum(word[index + 1] in _FOLLOWERS[word[index]] for index in range(len(word) - 1))
    return neighbours >= 7 and natural < 0.6 * neighbours


def is_placeholder(value: str) -> bool:
    if compiled(_TEMPLATE).search(value) or len(set(value)) < 3:
        return True
    if compiled(_REFERENCE).match(value) and not (value[0] == "/" and _is_base64(value)):
        return True
    words = _words(value)
    if words & _SAYS_SO or "EXAMPLE" in value:
        return True
    return bool(words) and words <= _STAND_INS and not compiled(r"[4-9]\d|\d[7-9]|[!#%^&*]").search(value)


def is_token(value: str) -> bool:
    """Whether a machine made this value."""
    return len(value) >= 16 and value.isascii() and not is_placeholder(value) and looks_random(value)


def is_password(value: str, literal: bool) -> bool:
    """Whether a person could have chosen this value. Unless it is `literal`, it may also be code or the next word."""
    if len(value) < 6 or is_placeholder(value):
        return False
    if looks_random(value) and not compiled(r"[A-Z_]+|[a-z_.]+").fullmatch(value):
        return True
    if compiled(r"[A-Z]+(?:_[A-Z0-9]+)+|.*\.(?:txt|pem|key|json|ya?ml|env)|[\d.:-]*[.:-]\d+\w?").fullmatch(value):
        return False
    if not literal and (compiled(r"[\w!?]+(?:(?:[._/-]|::|->)\w+)+!?").fullmatch(value) or _is_variable(value)):
        return False
    if compiled(r"\d|[^\W\d][!@#$%^&*+]+\w").search(value):
        return literal or not value.isdigit()
    return literal and len(value) >= 12 and value.isascii() and not _words(value) & _NAMES_A_SECRET


def is_strong_password(value: str) -> bool:
    """Whether it mixes cases as no name does: at random, or with a digit and a sign."""
    if not compiled(r"(?=.*[a-z])(?=.*[A-Z])[^\s_]{8,40}").fullmatch(value) or is_placeholder(value):
        return False
    if compiled(_ALGORITHM).search(value):
        return False
    return (len(value) >= 12 and looks_random(value)) or bool(compiled(r"\d.*[!#%^&*]|[!#%^&*].*\d").search(value))


def _is_variable(value: str) -> bool:
    types = {"string", "str", "array", "bytes", "varchar", "base", "sha", "utf", "argon", "pbkdf", "uint", "md"}
    return value.rstrip("!?").isidentifier() and bool(
        _words(value) & (types if compiled(r"\d!").search(value) else types | _NAMES_A_SECRET)
    )


def _is_base64(value: str) -> bool:
    return len(value) >= 32 and value.count("/") < 6 and not compiled(r"[._-]").search(value) and looks_random(value)


def _words(value: str) -> set[str]:
    return {piece.lower() for piece in compiled(_PIECE).findall(value)}
