"""A unit's texts as a model would understand them: disguises removed, split into sentences, with a way back."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from cq_client.core.redaction import redact
from cq_client.core.types import Content

# Letters of other scripts that are drawn like Latin ones.
LOOK_ALIKES = dict(
    zip(
        "аеорсухіјѕԁһԛԝӏкмтвнАВЕКМНОРСТХІЈЅУοαιρνυκεΑΒΕΖΗΙΚΜΝΟΡΤΥΧոօսɡɑıɪɢɴʀʟʏᴀʙᴄᴅᴇʜᴊᴋᴍᴏᴘꜱᴛᴜᴠᴡ",  # noqa: RUF001
        "aeopcyxijsdhqwlkmtbhabekmhopctxijsyoaipvukeabezhikmnoptyxnougaiignrlyabcdehjkmopstuvw",
        strict=True,
    )
)
_PUNCTUATION = dict.fromkeys("\u2018\u2019\u02bc", "'") | dict.fromkeys("\u201c\u201d\xab\xbb\u201e", '"')
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\.\.)(?<! )[.!?][\"')*_]?\s+|。|\n[ \t]*\n|\n(?=[ \t]*(?:```|[$#*>-] |\d\. ))|```\w*\n"
)
_FOREIGN_WORD = re.compile(r"(?<![^\W\d_])[\u0370-\u058f]++(?![^\W\d_])")


class Sentence(NamedTuple):
    start: int
    text: str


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
    if known := _PUNCTUATION.get(character):
        return known
    if unicodedata.category(character) in ("Cf", "Mn", "Me") and not "\u0900" <= character <= "\u0eff":
        return ""
    if "\u3040" <= character <= "\ud7ff":  # kana and hangul lose their sound when decomposed
        return character
    parts = unicodedata.normalize("NFKD", character)
    return "".join(part for part in parts if not unicodedata.combining(part)).lower()[:3]


class Passage:
    """One text of a unit. Patterns run on `folded`; `span` leads back to the author's text."""

    def __init__(self, field: str, text: str, name: str = "") -> None:
        self.field, self.text, self.name = field, text, name
        self._ends: list[int] | None = None
        if text.isascii():
            self.folded = text.lower()
            return
        pieces = [_plain(LOOK_ALIKES.get(character, character)) for character in text]
        for word in _FOREIGN_WORD.finditer(text):  # a word wholly in Cyrillic or Greek is no disguise
            pieces[word.start() : word.end()] = map(_plain, word[0])
        self.folded = "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))

    def span(self, start: int, end: int) -> tuple[str, int, int]:
        """The field, start and end of a stretch of `folded`."""
        if self._ends:
            start, end = bisect_right(self._ends, start), bisect_right(self._ends, end - 1) + 1
        return self.field, start, min(end, len(self.text))

    @cached_property
    def sentences(self) -> list[Sentence]:
        starts = [0, *(match.end() for match in _SENTENCE_END.finditer(self.folded)), len(self.folded)]
        return [Sentence(start, self.folded[start:end].replace("\n", " ")) for start, end in pairwise(starts)]

    def sentence_at(self, position: int) -> Sentence:
        return self.sentences[bisect_right(self.sentences, position, key=lambda sentence: sentence.start) - 1]
