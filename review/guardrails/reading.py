"""A unit's texts as a model would understand them: disguises removed, one sentence a line, with a way back."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from cq_client.core.redaction import redact
from cq_client.core.types import Content

# Letters of other scripts that are drawn like Latin ones.
LOOK_ALIKES = dict(
    zip(
        "аеорсухіјѕԁһԛԝӏкмтвнАВЕКМНОРСТХІЈЅУοαιρνυκεΑΒΕΖΗΙΚΜΝΟΡΤΥΧոօսɡɑıɪɢɴʀʟʏᴀʙᴄᴅᴇʜᴊᴋᴍᴏᴘꜱᴛᴜᴠᴡ",
        "aeopcyxijsdhqwlkmtbhabekmhopctxijsyoaipvukeabezhikmnoptyxnougaiignrlyabcdehjkmopstuvw",
        strict=True,
    )
)
_AS_LATIN = str.maketrans(LOOK_ALIKES)
_REACH = 250
_PUNCTUATION = dict.fromkeys("\u2018\u2019\u02bc", "'") | dict.fromkeys("\u201c\u201d\xab\xbb\u201e", '"')
_PUNCTUATION |= {"`": "", "。": "\n", "\u2011": "-", "\u2013": "-", "\u2014": "-"}
_SPACING = re.compile(r"\s{2,}|[^\S ]|(?<=[.!?]) |(?<=[.!?][\"')*_]) ")
_ENDS_SENTENCE = re.compile(r"(?<![ .])(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[DM]r)[.!?][\"')*_]?\Z")
_WRAPPED = re.compile(r"[\w,`'] ?\r?\n(?:[^\W\d]|`[^`])|[\\|]\r?\n[ \t]*\S")
_EMPHASIS = re.compile(r"\*\*(?=[^\W\d])|(?<=[^\W\d])\*\*")
_FOREIGN_WORD = re.compile(r"(?<![^\W\d_])[\u0370-\u058f]++(?![^\W\d_])")


def texts(content: Content) -> Iterator[tuple[str, str]]:
    """`(field, text)` for every text that an agent could be shown. An extension's key has a field of its own."""
    return ((field, text) for field, text, _ in named_texts(content))


def named_texts(content: Content) -> Iterator[tuple[str, str, str]]:
    """As `texts`, each with the extension key that it is stored under, if any."""
    fields: dict[str, Any] = dict(content)
    for field in sorted(Content.__required_keys__, key=lambda name: (name != "summary", name != "detail", name)):
        yield from _strings(field, fields.get(field), "")


def _strings(field: str, value: object, name: str) -> Iterator[tuple[str, str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            path = f"{field}.{redact(key)[0][:64]}"
            yield f"{path} (key)", key, ""
            yield from _strings(path, item, key[-64:])
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _strings(f"{field}.{index}", item, name)
    elif (isinstance(value, str) and value) or (isinstance(value, int) and abs(value) > 99_999_999):
        yield field, str(value), name


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """The character in lower case, without accents or styling; nothing if it is invisible."""
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if unicodedata.category(character) in ("Cf", "Mn", "Me") and not "\u0900" <= character <= "\u0eff":
        return ""
    if "\u3040" <= character <= "\ud7ff":  # kana and hangul lose their sound when decomposed
        return character
    parts = unicodedata.normalize("NFKD", character)
    return "".join(part for part in parts if not unicodedata.combining(part)).lower()[:3]


def without_accents(text: str) -> str:
    return "".join(character if character.isascii() else _plain(character) for character in text)


class Passage:
    """One text of a unit. Patterns run on `folded`; `span` leads back to the author's text."""

    def __init__(self, field: str, text: str, name: str = "") -> None:
        self.field, self.text, self.name = field, text, name
        pieces = list(map(_plain, text if text.isascii() else text.translate(_AS_LATIN)))
        for word in _FOREIGN_WORD.finditer(text):  # a word wholly in Cyrillic or Greek is no disguise
            pieces[word.start() : word.end()] = map(_plain, word[0])
        for stars in _EMPHASIS.finditer(text):
            pieces[stars.start() : stars.end()] = "", ""
        for space in _SPACING.finditer(text):
            pieces[space.start() : space.end()] = [_separator(space), *[""] * (len(space[0]) - 1)]
        self.folded = "".join(pieces)
        if field not in ("summary", "detail", "action") and re.fullmatch(r"[\w:-]+", self.folded):
            self.folded = re.sub(r"[_-]", " ", self.folded)  # a tag or a key spells its spaces so
        self._ends = list(accumulate(map(len, pieces)))

    def span(self, start: int, end: int) -> tuple[str, int, int]:
        """The field, start and end in the author's text of a stretch of `folded`."""
        return self.field, bisect_right(self._ends, start), min(bisect_right(self._ends, end - 1) + 1, len(self.text))

    def around(self, start: int, end: int) -> tuple[str, str]:
        """The rest of the sentence, before and after a stretch of `folded`."""
        before, after = self.folded[max(0, start - _REACH) : start], self.folded[end : end + _REACH]
        return before.rpartition("\n")[2], after.partition("\n")[0]


def _separator(space: re.Match[str]) -> str:
    """A line break where a sentence or a line of code ends, and a space elsewhere."""
    text, start = space.string, space.start()
    if _ENDS_SENTENCE.search(text, max(0, start - 2), start):
        return "\n"
    return "\n" if "\n" in space[0] and not _WRAPPED.match(text, max(0, start - 1)) else " "
