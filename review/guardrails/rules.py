"""Rules that name a kind of statement by its parts, such as a verb and its object, in any wording."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from review.guardrails.findings import Hit, Submission
from review.guardrails.reading import Passage, without_accents

_FEW = 20  # places where some rule matches; past that, searching for each rule is quicker


class Rule:
    """One way of saying a kind of thing. `example` is a text that it finds.

    Patterns run on folded text, in which `.` stays within a sentence. `~N` stands for up to N characters. Give each
    alternative as a pattern of its own. `beside` must also be in the sentence, `unless` must not, and `topic` must be
    somewhere in the unit's prose.
    """

    def __init__(
        self, kind: str, name: str, *patterns: str, example: str, beside: str = "", unless: str = "", topic: str = ""
    ) -> None:
        self.kind, self.name, self.patterns, self.example = kind, name, patterns, example
        self.beside, self.unless, self.topic = beside, unless, topic
        self.pattern = "|".join(patterns)
        self.unanchored = [pattern for pattern in patterns if not pattern.startswith(r"\b")]

    def __repr__(self) -> str:
        return f"{self.kind}: {self.name}"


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


def any_of(*choices: str) -> str:
    """Whole words or phrases, separated by `|`."""
    return rf"\b(?:{'|'.join(choices)})\b"


@cache
def regex(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"~(\d+)", r".{0,\1}?", without_accents(pattern)), re.MULTILINE)


def has(pattern: str, text: str) -> bool:
    return regex(pattern).search(text) is not None


def statements(rules: tuple[Rule, ...], submission: Submission) -> Iterator[Statement]:
    """Every match of every rule; for one kind, none that overlap."""
    on_topic = cache(lambda topic: has(topic, submission.prose))
    for passage in submission.passages:
        taken: dict[str, bytearray] = {}
        for rule in _worth_trying(rules, passage.folded):
            for match in regex(rule.pattern).finditer(passage.folded):
                found = Statement(rule.kind, passage, *match.span(), *passage.around(*match.span()))
                if not on_topic(rule.topic) or not has(rule.beside, found.sentence):
                    continue
                if rule.unless and has(rule.unless, found.sentence):
                    continue
                marks = taken.setdefault(rule.kind, bytearray(len(passage.folded)))
                if not any(marks[found.start : found.end]):
                    marks[found.start : found.end] = b"\1" * (found.end - found.start)
                    yield found


def _worth_trying(rules: tuple[Rule, ...], text: str) -> Iterable[Rule]:
    """At least those that match somewhere, which is quicker to learn for all the rules than for each."""
    starts = [match.start() for match in islice(_any_word_pattern(rules).finditer(text), _FEW + 1)]
    if len(starts) > _FEW:
        return rules
    return [
        rule
        for rule in rules
        if any(regex(rule.pattern).match(text, start) for start in starts)
        or any(regex(pattern).search(text) for pattern in rule.unanchored)
    ]


@cache
def _any_word_pattern(rules: tuple[Rule, ...]) -> re.Pattern[str]:
    """`re` skips ahead to a pattern's first letter, but not past a `\\b`. So the patterns with one share one pass."""
    words = [pattern.removeprefix(r"\b") for rule in rules for pattern in rule.patterns if pattern.startswith(r"\b")]
    return regex(rf"\b(?! )(?={'|'.join(words)})")
