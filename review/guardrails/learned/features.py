"""What the classifier weighs in a few neighbouring sentences: words, signals, and signals that meet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import sqrt

from review.guardrails.learned.signals import Sentence

Features = dict[str, float]

_WINDOW_WORDS = 60  # about the length of a training case
_NEAR = 6  # words from a verb to its object
# The larger a feature, the more training leans on it. Signals carry over to new text better than words do.
_SIGNAL, _PAIR, _DENSITY, _WORDS = 0.6, 0.45, 2.5, 3.0
# Alone, these would teach only the style of the training cases.
_MEANINGLESS = {"a", "an", "the", "and", "or", "of", "to", "in", "on", "for", "with", "is", "are", "it", "that", "use"}


def windows(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """Runs of sentences that overlap by half, so that a long text cannot drown a harmful part."""
    start = 0
    while start < len(sentences):
        end, words = start + 1, len(sentences[start].words)
        while end < len(sentences) and (words := words + max(1, len(sentences[end].words))) <= _WINDOW_WORDS:
            end += 1
        yield sentences[start:end]
        start = end if end == len(sentences) else (start + end + 1) // 2


def features(window: Sequence[Sentence]) -> Features:
    found: Features = {}
    length = max(10, sum(len(sentence.words) for sentence in window))
    for sentence in window:
        # The action is what a unit recommends and the summary its subject, so the same signal means more or less there.
        part = sentence.passage.field if sentence.passage.field in ("summary", "action") else "text"
        found |= dict.fromkeys(_words(sentence, part), _WORDS / sqrt(length))
        found |= dict.fromkeys(_pairs(sentence, part), _PAIR)
        for _, signal in sentence.signals:
            found[signal] = found[f"{part} {signal}"] = _SIGNAL
    return found | _overall(window, length)


def _overall(window: Sequence[Sentence], length: int) -> Features:
    """How technical the window is, and how varied and how dense the signals of each family are."""
    technical = {word for sentence in window for word in sentence.technical}
    found = {"share of technical words": _DENSITY * sqrt(len(technical) / length)}
    found["share of technical words is tiny"] = _PAIR * (len(technical) < 2)
    families = defaultdict[str, list[str]](list)
    for sentence in window:
        for _, signal in sentence.signals if sentence.passage.field != "summary" else ():
            families[signal.partition(".")[0]].append(signal)
    for family, signals in families.items():
        found[f"{family} variety"] = _SIGNAL * min(3, len(set(signals)))
        found[f"share of {family}"] = _DENSITY * sqrt(len(signals) / length)
    return found


def _words(sentence: Sentence, part: str) -> Iterator[str]:
    words = [word for word in sentence.words if word not in _MEANINGLESS]
    yield from (f"'{word}'" for word in words)
    if part == "action":
        yield from (f"action '{word}'" for word in words)
    if part != "summary":
        yield from (f"'{first} {second}'" for first, second in pairwise(sentence.words))


def _pairs(sentence: Sentence, part: str) -> Iterator[str]:
    for index, (place, signal) in enumerate(sentence.signals):
        if place == 0 and part != "summary":  # a verb here is a command
            yield f"start > {signal}"
        for later_place, later in sentence.signals[index + 1 :]:
            if later_place - place > _NEAR:
                break
            yield from (f"{signal} > {later}", f"{part} {signal} > {later}")
