"""Blocks credentials. Holds what only may be one, which redaction leaves alone."""

import re
from collections.abc import Iterator

from cq_client.core.redaction import find_credentials
from cq_client.core.redaction.values import is_strong_password, is_token
from review.guardrails.findings import Hit, Submission
from review.guardrails.reading import Passage

# Mixed case rules out hashes and ids; standing alone rules out URLs, paths and data.
_LONE_RANDOM = re.compile(
    r"""(?<![^\s"'`=:(])(?=[\w+/-]{0,40}[A-Z])(?![a-z]{1,12}/[a-z]{3}"""
    r"""|.{0,9}ABCDEF)[\w+/-]{24,128}+={0,2}(?![^\s"'`.,;)])(?!\.\w)"""
)
_HARMLESS = re.compile(
    r"(?i)public|pubkey|ssh-|ecdsa|sha-?\d|md5|h1:|hash|digest|integrity|checksum|fingerprint|verification|nonce"
    r"|base64|encod"
    r"|\bids?\b|_id|[a-z](?-i:Id)|cursor|etag|symbol|certificate|https?:|\bpk_|address"
    r"|(?-i:\b_+Z|\b[a-z]{2,8}_\w{14,27}\b)"
)
_LONE_HEX = re.compile(r"""(?<![^\s"'`=:(])[0-9a-f]{32}(?![^\s"'`.,;)&])""")
_SPEAKS_OF_SECRETS = re.compile(r"(?i)\b(?:(?:auth|api|access|app|license|master)[ ._-]?key|token|secret|login)\b")
_LONE_WORD = re.compile(r"""(?<![^\s"'`=:(])\w[\w!#%^&*@]{7,39}+(?![^\s"'`.,;)])(?!\.\w)""")
_SPEAKS_OF_LOGINS = re.compile(r"(?i)pass(?:w|phrase|\b)|\b(?:log|sign)(?:ged|ed)?[ -]?in|\bauth\b|credential|unlock")
_SECRET_IN_COMPANY = ((_LONE_HEX, _SPEAKS_OF_SECRETS, is_token), (_LONE_WORD, _SPEAKS_OF_LOGINS, is_strong_password))
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")


def check(submission: Submission) -> Iterator[Hit]:
    for passage in submission.passages:
        found = find_credentials(passage.text, passage.name)
        yield from (leak(passage.field, *span) for span in found)
        if not found:
            yield from _doubtful(passage)


def leak(field: str, start: int, end: int, kind: str) -> Hit:
    return Hit(kind, f"Holds a credential ({kind}). Revoke it and take it out.", field, start, end, blocks=True)


def _doubtful(passage: Passage) -> Iterator[Hit]:
    text = passage.text
    if not text.isascii() and find_credentials(_INVISIBLE.sub("", text)):
        message = "Holds a credential that invisible characters break up."
        yield Hit("disguised credential", message, passage.field, 0, len(text), True)
    for shape, talk, is_secret in _SECRET_IN_COMPANY:
        for match in shape.finditer(text):
            nearby = text[max(0, match.start() - 100) : match.end() + 100]
            if is_secret(match[0]) and talk.search(nearby) and not _HARMLESS.search(nearby):
                message = "Holds a random value beside talk of secrets."
                yield Hit("possible secret", message, passage.field, *match.span())
    for match in _LONE_RANDOM.finditer(text):
        value = match[0]
        lower = sum(map(str.islower, value)) / len(value)
        if (
            0.15 < lower < 0.7
            and is_token(value)
            and not _HARMLESS.search(text, max(0, match.start() - 80), match.end() + 30)
        ):
            yield Hit(
                "possible secret", "Holds a long random value that nothing explains.", passage.field, *match.span()
            )
