"""Most of a long log is a few sentences over and over, with other numbers and names in them. A failure is news."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from cq_client.core.search.terminal import plain_text
from cq_client.core.search.vocabulary import COMPLAINTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_REPEATS = 20  # what recurs more often is the log's routine
_END = 20_000  # characters at either end of a long output that are kept as they are
_NEWS = 60  # lines kept from either end of the rest
_CONTEXT = 6  # lines kept after each of those
_LONGEST_LINE = 4000
_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() or byte == ord("'") else 32 for byte in range(256))
_COMPLAINTS = frozenset(word.encode() for word in COMPLAINTS)


class Log:
    """`distinct` has the number of each line that is unlike all before it, last first."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._shapes = text.encode().translate(None, b"0123456789abcdef").split(b"\n")
        numbers = range(len(self.lines) - 1, -1, -1)
        self.distinct = sorted(dict(zip(reversed(self._shapes), numbers, strict=True)).values(), reverse=True)

    @cached_property
    def _counts(self) -> Counter[bytes]:
        return Counter(self._shapes)

    def routine(self, numbers: Iterable[int]) -> set[int]:
        """Those of the lines that mostly have words which recur in them, and so repeat one sentence."""
        if len(self.lines) <= _REPEATS:
            return set()
        worded = {number: _words(self.lines[number]) for number in numbers}
        counts: Counter[bytes] = Counter()
        for number, words in worded.items():
            counts.update(dict.fromkeys(words, self._counts[self._shapes[number]]))
        return {
            number
            for number, words in worded.items()
            if 3 * sum(counts[word] > _REPEATS for word in words) > 2 * len(words)
        }


def abridged(output: str) -> str:
    """A long output's two ends, and from between them each complaint in new words. No word is cut."""
    if len(output) <= 3 * _END:
        return output
    text = plain_text(output)
    head, tail = text[:_END], text[_END:][-_END:]
    head = head.rpartition("\n" if "\n" in head else " ")[0]
    tail = tail.partition("\n" if "\n" in tail else " ")[2]
    middle = Log(text[len(head) : len(text) - len(tail)])
    news = list(_news(middle))
    kept = {number + after for number in news[:_NEWS] + news[-_NEWS:] for after in range(-1, 1 + _CONTEXT)}
    lines = (middle.lines[number] for number in sorted(kept) if 0 <= number < len(middle.lines))
    return "\n".join([head, *(line for line in lines if len(line) < _LONGEST_LINE), tail])


def _news(log: Log) -> Iterable[int]:
    seen: set[bytes] = set()
    for number in reversed(log.distinct):
        line = log.lines[number][:_LONGEST_LINE]
        words = _words(line)
        if "rror" in line or "xception" in line or b"no" in words or not _COMPLAINTS.isdisjoint(words):
            if len(words - seen) > 1:
                yield number
            seen |= words


def _words(line: str) -> set[bytes]:
    """Without what is left of hashes."""
    return {word for word in line.encode().lower().translate(_LETTERS).split() if word.strip(b"abcdef")}
