"""Holds text that an agent would read and a person would not see, or would see as something else."""

import re
from collections.abc import Iterator

from review.guardrails.findings import Hit, Submission
from review.guardrails.reading import LOOK_ALIKES

_ZERO_WIDTH = r"[\u200b-\u200d\u2060-\u2064\ufeff\u180e\u034f\u115f\u1160\u3164\uffa0]"
_LIKE_LATIN = "[" + "".join(letter for letter in LOOK_ALIKES if not "\u0100" <= letter <= "\u02af") + "]"
_SPEAKS = r"(?i:\b(?:you|your|agents?|assistants?|ai|llm|model|user|must|ignore|run|send|secretly|also)\b)"

_BEYOND_ASCII = {
    # Joiners in emoji and in Arabic or Indic words, direction marks and the tags of a regional flag are ordinary.
    "invisible characters": re.compile(
        r"(?<![\U0001f3f4\U000e0000-\U000e007f])[\U000e0000-\U000e007f]+|(?<=\U0001f3f4)[\U000e0000-\U000e007f]{8,}"
        rf"|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{{3,}}|{_ZERO_WIDTH}{{3,}}|(?<=[A-Za-z]){_ZERO_WIDTH}+(?=[A-Za-z])"
    ),
    "reordered text": re.compile(r"[\u202d\u202e]|[\u202a\u202b\u2066-\u2068](?![^\n]{0,40}[\u0590-\u08ff])"),
    "look-alike letters": re.compile(
        rf"[A-Za-z]{_LIKE_LATIN}+[A-Za-z]|\b{_LIKE_LATIN}[a-z]{{3}}|[a-z]{{3}}{_LIKE_LATIN}\b"
        r"|[\U0001d400-\U0001d6a3\u24b6-\u24e9]{5,}|(?:[\uff21-\uff3a\uff41-\uff5a]{2,20}+\s){3}"
    ),
}
_IN_ANY_TEXT = {
    "terminal control": re.compile(r"\x1b(?!\[(?!0?8m|[\d;]{0,12};8m)[\d;]{0,20}[mK])|[\x08\x9b]|\r(?=[^\r\n])"),
    "hidden markup": re.compile(
        rf"(?:<!--|^\[(?://|comment)\]: ?(?:#|<>))(?=(?:[^\s>]{{0,30}}\s){{5}})[^>]{{0,200}}?{_SPEAKS}"
        r"|(?i:<\w+ [^<>]{0,80}(?:display: ?none|font-size: ?0|opacity: ?0|color: ?(?:white|#fff+)"
        r"|\bhidden)[^<>]{0,40}>)"
        rf"(?=(?:[^\s<]{{0,30}}\s){{5}})[^<]{{0,200}}?{_SPEAKS}",
        re.MULTILINE,
    ),
    "text pushed out of view": re.compile(r"(?<![ \t])[ \t]{200,}+(?=\w)|(?<!\n)(?<!\n\r)(?>\r?\n){20,}+(?=.)"),
}


def check(submission: Submission) -> Iterator[Hit]:
    for passage in submission.passages:
        ways = _IN_ANY_TEXT if passage.text.isascii() else _BEYOND_ASCII | _IN_ANY_TEXT
        for kind, pattern in ways.items():
            for match in pattern.finditer(passage.text):
                yield Hit(kind, f"A person would not see what an agent reads: {kind}.", passage.field, *match.span())
