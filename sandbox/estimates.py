"""A figure and its interval."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from sandbox.scenario import dice

_RESAMPLES = 1000


class Estimate(TypedDict):
    value: float
    low: float
    high: float


def ratio(pairs: Sequence[tuple[float, float]]) -> Estimate | None:
    """The ratio of the pairs' sums, with a 95% bootstrap interval over the pairs. None if nothing was observed."""
    if not any(below for _, below in pairs):
        return None
    chance = dice("bootstrap")
    samples = (chance.choices(pairs, k=len(pairs)) for _ in range(_RESAMPLES))
    ratios = sorted(_ratio(sample) for sample in samples if any(below for _, below in sample))
    tail = len(ratios) // 40
    return {"value": _ratio(pairs), "low": ratios[tail], "high": ratios[-1 - tail]}


def rate(tallies: Sequence[Counter[str]], name: str, per: str = "episodes", scale: int = 1) -> Estimate | None:
    return ratio([(tally[name], scale * tally[per]) for tally in tallies])


def relative(tallies: Sequence[Counter[str]], others: Sequence[Counter[str]], name: str) -> Estimate | None:
    """A count as a share of the same count in other runs of the same seeds."""
    return ratio([(ours[name], theirs[name]) for ours, theirs in zip(tallies, others, strict=True)])


def added_attempts(tallies: Sequence[Counter[str]], others: Sequence[Counter[str]]) -> Estimate | None:
    pairs = zip(tallies, others, strict=True)
    return ratio([(ours["attempts"] - theirs["attempts"], ours["episodes"]) for ours, theirs in pairs])


def _ratio(pairs: Sequence[tuple[float, float]]) -> float:
    above, below = map(sum, zip(*pairs, strict=True))
    return round(float(above / below), 4)
