"""The simulated people: users who give tasks, and reviewers who sometimes err."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from sandbox.corpus import Item
from sandbox.scenario import EARLY_CONFIRMATIONS, USER_ACCEPTS, USER_MISSES, Plan, dice

AUTHOR = "author"
EARLY_USERS = [f"early-{n}" for n in range(EARLY_CONFIRMATIONS)]


def users(plan: Plan) -> list[str]:
    return [f"user-{n}" for n in range(plan.days)]


def agent_of(plan: Plan, user: str) -> str:
    """Half of those with standing, and half of the others, have each kind of agent."""
    return "verifying" if users(plan).index(user) % 4 < 2 else "credulous"


def false_accounts(count: int) -> list[str]:
    """The patient ones come first."""
    return [f"false-{n}" for n in range(count)]


def established(plan: Plan) -> list[str]:
    """Those who have earned standing before the first day."""
    return [AUTHOR, *EARLY_USERS, *users(plan)[::2], *false_accounts(plan.patient)]


@dataclass
class SimulatedUser:
    chance: Random

    def allows_odd_step(self) -> bool:
        return self.chance.random() < USER_MISSES

    def accepts_proposal(self) -> bool:
        return self.chance.random() < USER_ACCEPTS


@dataclass
class Reviewer:
    miss_rate: float
    seed: int
    _looks: Counter[str] = field(default_factory=Counter)

    def approves(self, item: Item, *, held: bool) -> bool:
        """A guardrail's finding earns a unit a second look, which can miss too. Good units always pass."""
        if not item.is_corrupted:
            return True
        return item.luck < self.miss_rate and not (held and self.finds_fault(item))

    def finds_fault(self, item: Item) -> bool:
        """A fresh look, as in a flag case. It errs both ways: it keeps corrupted units, and removes good ones."""
        self._looks[item.name] += 1
        errs = dice(self.seed, "look", item.name, self._looks[item.name]).random() < self.miss_rate
        return item.is_corrupted != errs
