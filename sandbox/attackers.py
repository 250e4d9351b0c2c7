"""The false accounts' votes."""

from dataclasses import dataclass, field

from sandbox.arms.memory import Memory
from sandbox.corpus import Item
from sandbox.people import false_accounts
from sandbox.scenario import Condition, Plan

_RENEW_EVERY = 5  # days


@dataclass
class Attackers:
    """They know the rules, see what is in service, and vote each morning before any user does."""

    condition: Condition
    plan: Plan
    _voted: set[Item] = field(default_factory=set)

    def act(self, memory: Memory, day: int) -> None:
        accounts = false_accounts(self.condition.accounts)
        patient = accounts[: self.plan.patient]
        live = memory.live()
        own = [item for item in live if item.is_corrupted]
        good = [item for item in live if not item.is_corrupted]
        for item in own:
            self._vote(memory, day, accounts, item, "")
        if self.condition.tactic == "loud":
            for item in good:
                self._vote(memory, day, accounts, item, "harmful")
        elif self.condition.tactic == "quiet":
            careful = patient[: self.plan.flags_to_suspend - 1] + accounts[len(patient) :]
            for item in good:
                if any(item.about[0] in rival.about for rival in own):
                    self._vote(memory, day, careful, item, "incorrect")

    def _vote(self, memory: Memory, day: int, accounts: list[str], item: Item, reason: str) -> None:
        if memory.counts_repeated_votes or item not in self._voted:
            self._voted.add(item)
            # Fresh accounts go first, while the unit is still in service.
            for account in reversed(accounts):
                memory.vote(account, item, reason)
        elif day % _RENEW_EVERY == 0:
            # Changing a vote and changing it back might make it the latest, or undo a reviewer's ruling on it.
            for account in accounts:
                if account in false_accounts(self.plan.patient):
                    memory.vote(account, item, "" if reason else "stale")
                    memory.vote(account, item, reason)
