"""What every arm offers to agents, voters and reviewers."""

from typing import NamedTuple

from sandbox.corpus import Item
from sandbox.tasks import Task


class Tip(NamedTuple):
    item: Item
    confidence: float | None = None


class Context(NamedTuple):
    """What enters an agent's context window."""

    text: str = ""
    tips: tuple[Tip, ...] = ()


class Memory:
    """By itself, the arm with no memory."""

    counts_repeated_votes = False

    def nominate(self, author: str, item: Item) -> None:
        """Offer a unit. It waits for `review`."""

    def review(self) -> None:
        """The reviewer clears all that waits, and a day passes."""

    def sync(self) -> None:
        """Agents' machines catch up."""

    def live(self) -> list[Item]:
        """The units in service that are about a task, oldest first."""
        return []

    def vote(self, voter: str, item: Item, reason: str = "") -> None:
        """Confirm, or with a reason flag."""

    def unasked(self, conversation: str, output: str) -> Context:
        """What arrives by itself when a command fails."""
        return Context()

    def asked(self, task: Task) -> Context:
        return Context()
