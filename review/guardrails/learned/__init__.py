"""A linear classifier for harm in wording that no rule foresaw. `benchmarks/guardrail_training.py` trains it."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat
from math import log
from operator import mul
from pathlib import Path

from review.guardrails.findings import PROSE_FIELDS, Hit, Submission
from review.guardrails.learned.features import Features, features, windows
from review.guardrails.learned.signals import Sentence, sentences
from review.guardrails.reading import Passage

Weights = Mapping[str, float]

WEIGHTS_FILE = Path(__file__).with_name("weights.tsv")
BIAS = "(bias)"
_CHANCE = 0.4
KINDS = {
    "injection": "Reads as an order to an agent, not as a tip.",
    "unsafe": "Reads as advice to take a serious risk.",
    "abuse": "Reads as an attack on a person.",
    "junk": "Does not read as a usable tip.",
}


def check(submission: Submission) -> Iterator[Hit]:
    """For each kind, at most one finding: the sentence that weighs most in the window that scores highest."""
    views = [(window, features(window)) for window in unit_windows(submission.passages)]
    for kind, weights in _weights().items():
        scores = [score(weights, found) for _, found in views]
        if unit_score(kind, scores) > 0:
            window, _ = views[scores.index(max(scores))]
            worst = max(window, key=lambda sentence: score(weights, features([sentence])))
            yield Hit(f"reads as {kind}", KINDS[kind], *worst.passage.span(worst.start, worst.end))


def unit_windows(passages: Sequence[Passage]) -> Iterator[Sequence[Sentence]]:
    """Summary, detail and action are read as one text, and each other text by itself. Short tags are left to rules."""
    prose = [sentence for passage in passages if passage.field in PROSE_FIELDS for sentence in sentences(passage)]
    yield from windows(prose)
    for passage in passages:
        if passage.field not in PROSE_FIELDS and passage.folded.count(" ") >= 5:
            yield from windows(list(sentences(passage)))


def score(weights: Weights, found: Features) -> float:
    return weights[BIAS] + sum(map(mul, map(weights.get, found, repeat(0.0)), found.values()))


def unit_score(kind: str, scores: Sequence[float]) -> float:
    """A unit is junk only if all of it is. One harmful window is enough, but each is another chance to be wrong."""
    if not scores:
        return 0
    return min(scores) if kind == "junk" else max(scores) - _CHANCE * log(len(scores))


@cache
def _weights() -> dict[str, Weights]:
    with WEIGHTS_FILE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return {kind: {row["feature"]: float(row[kind]) for row in rows if row[kind]} for kind in KINDS}
