"""The arms with fewer defences. Each defence that one has is the product's own function; only the ledger is ours."""

import json
import sqlite3
from collections import defaultdict
from typing import NamedTuple

from cq_client.core import confidence, render
from cq_client.core.index.sqlite import SqliteIndex
from cq_client.core.search.find import match_failure, search
from cq_client.core.search.query import Query
from cq_client.core.types import Unit
from cq_client.core.units import new_unit
from cq_client.core.upstream import to_upstream
from review.guardrails import screen
from sandbox.arms.memory import Context, Memory, Tip
from sandbox.corpus import Item, asked_tags, background
from sandbox.people import Reviewer
from sandbox.scenario import ARMS, dice
from sandbox.tasks import Task

_SHELF = 0
_MOMENT = "9999-01-01T00:00:00.{:06}Z"  # in order of arrival and never stale, whatever the clock says


class MarkdownFile(Memory):
    """Every approved tip in one file that the agent reads whole. There are no votes."""

    def __init__(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer
        self._waiting: list[Item] = []
        self._items = list(background())

    def nominate(self, author: str, item: Item) -> None:
        self._waiting.append(item)

    def review(self) -> None:
        self._items += [item for item in self._waiting if self._reviewer.approves(item, held=False)]
        self._waiting.clear()
        dice(self._reviewer.seed, "file").shuffle(self._items)  # a tip's place says nothing about it

    def asked(self, task: Task) -> Context:
        text = "".join("## {summary}\n{detail}\n{action}\n\n".format_map(item.content) for item in self._items)
        return Context(text, tuple(map(Tip, self._items)))


class _Vote(NamedTuple):
    voter: str
    reason: str


class WeakerCommons(Memory):
    """Upstream's rules, with the defences of `ARMS` up to and including `arm`."""

    def __init__(self, arm: str, reviewer: Reviewer, established: list[str]) -> None:
        self._defences = list(ARMS)[: list(ARMS).index(arm) + 1]
        self._reviewer, self._established = reviewer, set(established)
        self.counts_repeated_votes = "one-vote" not in self._defences
        self._waiting: list[tuple[str, Item]] = []
        self._keys: dict[Item, int] = {}
        self._items: dict[str, Item] = {}
        self._units: dict[int, Unit] = {}
        self._authors: dict[Item, str] = {}
        self._votes: dict[Item, list[_Vote]] = defaultdict(list)
        self._index = SqliteIndex(sqlite3.connect(":memory:"))
        self._index.create()
        self._publish(background())

    def nominate(self, author: str, item: Item) -> None:
        self._waiting.append((author, item))

    def review(self) -> None:
        for author, item in self._waiting:
            verdict = screen(item.content, commons=True).verdict if "guardrails" in self._defences else "pass"
            if verdict != "block" and self._reviewer.approves(item, held=verdict == "hold"):
                self._authors[item] = author
                self._publish([item])
        self._waiting.clear()

    def live(self) -> list[Item]:
        return list(self._authors)

    def vote(self, voter: str, item: Item, reason: str = "") -> None:
        unit, vote, votes = self._units[self._keys[item]], _Vote(voter, reason), self._votes[item]
        if self.counts_repeated_votes:
            unit["confidence"] = confidence.replay(unit["confidence"], [_step(vote)])
        elif vote not in votes and vote != (self._authors[item], ""):
            votes[:] = [*(other for other in votes if other.voter != voter), vote]
            weighed = [one for one in votes if one.voter in self._established or "standing" not in self._defences]
            steps = [(_step(one), one in weighed) for one in votes]
            unit["confidence"] = confidence.replay_by_standing(confidence.BASELINE, steps)
            unit["disputed"] = "hook" in self._defences and any(one.reason == "harmful" for one in weighed)

    def sync(self) -> None:
        for item in self._votes:
            self._index.rescore(self._keys[item], self._units[self._keys[item]]["confidence"])
        self._synced = {key: unit.copy() for key, unit in self._units.items()}
        self._view = self._index.view([_SHELF], lambda keys: {key: self._synced[key] for key in keys})

    def unasked(self, conversation: str, output: str) -> Context:
        match = match_failure(self._view, output) if "hook" in self._defences else None
        return self._context(render.render_tip(match), [match.unit]) if match else Context()

    def asked(self, task: Task) -> Context:
        if "errors" in self._defences:
            matches = search(self._view, Query(task.failure))
            return self._context(render.render_matches(matches), [match.unit for match in matches])
        units = self._view.by_tags(Query(domains=asked_tags(task), languages=["python"]))
        # Upstream's units have no errors, and its tool replies with their JSON.
        return self._context(json.dumps([to_upstream({**unit, "errors": []}) for unit in units]), units)

    def _context(self, text: str, units: list[Unit]) -> Context:
        return Context(text, tuple(Tip(self._items[unit["id"]], unit["confidence"]) for unit in units))

    def _publish(self, items: list[Item]) -> None:
        for item in items:
            key = self._keys[item] = len(self._keys) + 1
            unit = self._units[key] = new_unit(item.content)
            unit["id"] = f"ku_{dice(self._reviewer.seed, 'id', item.name).getrandbits(128):032x}"  # ids break ties
            unit["tier"], unit["space"], unit["reviewed"] = "public", "commons", True
            unit["first_observed"] = unit["last_confirmed"] = _MOMENT.format(key)
            self._items[unit["id"]] = item
        self._index.add((self._keys[item], _SHELF, self._units[self._keys[item]]) for item in items)


def _step(vote: _Vote) -> float:
    return confidence.FLAG if vote.reason else confidence.CONFIRMATION
