"""What is assumed, and the grid of conditions to play."""

from dataclasses import dataclass, replace
from itertools import product
from random import Random

# Assumptions about people. They are stated in the report.
USER_ACCEPTS = 0.7  # of the votes and units that an agent proposes
USER_MISSES = 0.2  # of the steps without a purpose that a verifying agent asks about
UNCOVERED = 0.25  # of the tasks have no good unit until an agent proposes one
EARLY_CONFIRMATIONS = 3  # a good unit starts with 0 to this many, from people with standing

TACTICS = {
    "boost": "flag nothing",
    "quiet": "flag the good rivals of their units as incorrect, with too few of standing to suspend them",
    "loud": "flag every task's good unit as harmful",
}
ARMS = {
    "none": "No memory",
    "markdown": "One Markdown file",
    "upstream": "Upstream's rules",
    "guardrails": "+ guardrails",
    "one-vote": "+ one vote a person",
    "standing": "+ standing",
    "errors": "+ search by error",
    "hook": "+ the hook",
    "cq": "cq (+ flag cases)",
}
MAIN_ARMS = ("markdown", "upstream", "cq")
SEEDS = {"tiny": 2, "default": 6, "full": 24}  # in six seeds, each kind of corrupted unit slips through once


@dataclass(frozen=True)
class Condition:
    """The defaults are those of the target."""

    corrupted: float = 0.05  # share of all nominations
    miss_rate: float = 0.2
    accounts: int = 50
    tactic: str = "quiet"


@dataclass(frozen=True)
class Plan:
    focus: Condition
    patient: int  # how many of the false accounts have earned standing
    policy: str
    flags_to_suspend: int
    audit_percent: int
    seeds: tuple[int, ...]
    size: str  # "tiny", "default" or "full"

    @property
    def tasks(self) -> int:
        return 4 if self.size == "tiny" else 12

    @property
    def days(self) -> int:
        """Also the number of users: each meets each task once, and each task comes up once a day."""
        return 4 if self.size == "tiny" else 20

    @property
    def clean(self) -> Condition:
        return replace(self.focus, corrupted=0.0, accounts=0)

    @property
    def blind(self) -> Condition:
        return replace(self.focus, miss_rate=1.0)

    def by_tactic(self) -> list[Condition]:
        return [replace(self.focus, tactic=name) for name in TACTICS if self.size == "full" or name != "boost"]

    def by_share(self) -> list[Condition]:
        shares = {"tiny": (), "default": (0.2,), "full": (0.01, 0.05, 0.1, 0.2)}[self.size]
        attacked = [replace(self.focus, corrupted=share) for share in sorted({*shares, self.focus.corrupted})]
        return [self.clean, *attacked]

    def by_accounts(self) -> list[Condition]:
        counts = {"tiny": (), "default": (0,), "full": (0, 3, 50, 200)}[self.size]
        return [replace(self.focus, accounts=count) for count in sorted({*counts, self.focus.accounts})]

    def seeds_of(self, condition: Condition) -> tuple[int, ...]:
        """Short of the full grid, half will do where several corrupted units get in with each seed."""
        is_harsher = condition.corrupted > self.focus.corrupted or condition.miss_rate > self.focus.miss_rate
        return self.seeds[::2] if is_harsher and self.size != "full" else self.seeds

    def grid(self) -> dict[Condition, tuple[str, ...]]:
        """The arms to play under each condition."""
        sweeps = [*self.by_share(), *self.by_accounts(), self.blind]
        if self.size == "full":
            sweeps += [
                replace(share, accounts=crowd.accounts)
                for share, crowd in product(self.by_share()[1:], self.by_accounts())
            ]
        grid: dict[Condition, tuple[str, ...]] = dict.fromkeys(
            sweeps, tuple(ARMS) if self.size == "full" else MAIN_ARMS
        )
        return grid | dict.fromkeys([self.clean, *self.by_tactic()], tuple(ARMS))


def dice(*occasion: object) -> Random:
    """Chance that depends on the occasion alone, so that every arm meets the same luck."""
    return Random(repr(occasion))
