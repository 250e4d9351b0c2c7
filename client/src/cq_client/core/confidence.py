"""How votes become a unit's confidence, and what the evidence says about showing it."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from cq_client.core.types import Flag, Unit

BASELINE = 0.5
CONFIRMATION = 0.1
FLAG = -0.15
HOOK_MINIMUM = 0.3
STALE_AFTER_DAYS = 365
BUCKETS = {"0.0-0.3": 0.0, "0.3-0.5": 0.3, "0.5-0.7": 0.5, "0.7-1.0": 0.7}  # upstream's names, and where each begins


def replay(baseline: float, steps: Iterable[float]) -> float:
    """Apply votes in order of arrival, staying within 0 to 1 at each step."""
    confidence = baseline
    for step in steps:
        confidence = min(1.0, max(0.0, confidence + step))
    # Rounded so that equal histories tie, and float noise never crosses a threshold.
    return round(confidence, 10)


def replay_by_standing(baseline: float, votes: Sequence[tuple[float, bool]]) -> float:
    """Replay (step, voter has standing) pairs. Votes without standing weigh as one together, and hide nothing."""
    newcomers = sum(not standing for _, standing in votes)
    everyone = replay(baseline, (step if standing else step / newcomers for step, standing in votes))
    established = replay(baseline, (step for step, standing in votes if standing))
    return max(everyone, HOOK_MINIMUM) if established >= HOOK_MINIMUM else min(everyone, established)


def bucket_of(confidence: float) -> str:
    return max(name for name, start in BUCKETS.items() if confidence >= start)


def is_stale(unit: Unit) -> bool:
    """Long unconfirmed, or flagged stale since its last confirmation. Times are UTC text, which sorts by time."""
    cutoff = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - STALE_AFTER_DAYS * 86400))
    return unit["last_confirmed"] < cutoff or is_flagged_stale(unit["flags"], unit["last_confirmed"])


def is_flagged_stale(flags: Iterable[Flag], last_confirmed: str) -> bool:
    return any(flag["reason"] == "stale" and flag["timestamp"] >= last_confirmed for flag in flags)


def may_show_unasked(unit: Unit) -> bool:
    """Whether a hook may put this unit in front of an agent that did not ask."""
    unreviewed_commons = unit["tier"] == "public" and not unit["reviewed"]
    return unit["confidence"] >= HOOK_MINIMUM and not unit["disputed"] and not unreviewed_commons
