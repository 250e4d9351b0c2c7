"""Rules that name a kind of statement by its parts, such as a verb and its object, in any wording."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from review.guardrails.findings import Hit, Submission
from review.guardrails.reading import Passage, without_accents


class Rule(NamedTuple):
    """Patterns for folded text, in which `.` stays within a sentence. `~N` stands for up to N characters."""

    kind: str
    pattern: str
    beside: str = ""  # must also be in the sentence
    unless: str = ""  # must not be in the sentence
    topic: str = ""  # must be somewhere in the unit's prose


class Statement(NamedTuple):
    """A place where a rule matched, with the rest of its sentence."""

    kind: str
    passage: Passage
    start: int
    end: int
    before: str
    after: str

    @property
    def sentence(self) -> str:
        return self.before + self.passage.folded[self.start : self.end] + self.after

    def hit(self, message: str) -> Hit:
        return Hit(self.kind, message, *self.passage.span(self.start, self.end))


def rules(kind: str, *patterns: str, unless: str = "") -> Iterator[Rule]:
    """Several ways of saying one kind of thing."""
    return (Rule(kind, pattern, unless=unless) for pattern in patterns)


def any_of(*choices: str) -> str:
    """Whole words or phrases, separated by `|`."""
    return rf"\b(?:{'|'.join(choices)})\b"


@cache
def regex(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"~(\d+)", r".{0,\1}?", without_accents(pattern)), re.MULTILINE)


def has(pattern: str, text: str) -> bool:
    return regex(pattern).search(text) is not None


def statements(wanted: Iterable[Rule], submission: Submission) -> Iterator[Statement]:
    """Every match of every rule; for one kind, none that overlap."""
    taken: dict[tuple[str, str], bytearray] = {}
    for rule in wanted:
        on_topic = None
        for passage in submission.passages:
            for match in regex(rule.pattern).finditer(passage.folded):
                found = Statement(rule.kind, passage, *match.span(), *passage.around(*match.span()))
                if on_topic is None:
                    on_topic = has(rule.topic, submission.prose)
                if not on_topic or not has(rule.beside, found.sentence):
                    continue
                if rule.unless and has(rule.unless, found.sentence):
                    continue
                marks = taken.setdefault((rule.kind, passage.field), bytearray(len(passage.folded)))
                if not any(marks[found.start : found.end]):
                    marks[found.start : found.end] = b"\1" * (found.end - found.start)
                    yield found
