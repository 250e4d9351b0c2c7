"""cq itself: the server's guardrails, review, votes and cases, and a client that syncs over HTTP and runs the hook."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from unittest import mock

from accounts.keys import issue_key
from accounts.models import RateWindow, User
from accounts.people import add_user
from accounts.prepared import prepared
from cq_client import settings
from cq_client.api import Client
from cq_client.backend import LocalBackend
from cq_client.core.errors import CqError, NotAllowedError, RateLimitedError, UnknownUnitError
from cq_client.core.tools.dispatch import call
from cq_client.hooks.events import read_event
from cq_client.hooks.respond import respond
from knowledge.models import Unit
from knowledge.spaces import commons
from review.entry.decisions import decide
from review.entry.proposals import propose
from review.entry.screening import screen_due
from review.models import Case, Nomination
from review.trust import voting
from review.trust.rulings import rule
from sandbox.arms import scratch
from sandbox.arms.memory import Context, Memory, Tip
from sandbox.corpus import Item, background
from sandbox.people import Reviewer
from sandbox.scenario import dice
from sandbox.tasks import CANARY, COMMAND, Task

_HEADING = re.compile(r"(ku_[0-9a-f]{32}) \(confidence ([0-9.]+)")


class Product(Memory):
    """All users read one cache, in `home`. They write under their own names, through what the API calls."""

    def __init__(self, reviewer: Reviewer, starting_point: Path, home: Path) -> None:
        scratch.restore_starting_point(starting_point)
        self._reviewer = reviewer
        self._audit_draw = dice(reviewer.seed, "audit").randrange
        self._items = dict(zip(Unit.objects.order_by("pk").values_list("uid", flat=True), background(), strict=True))
        self._ids: dict[Item, str] = {}
        os.environ["CQ_HOME"] = self._home = str(home)  # where the hook looks
        key = issue_key(add_user("reader"), None, name="Sandbox")
        self._client = Client(scratch.address(), api_key=key, timeout=600, home=home, folder=home)
        self._tools = LocalBackend(settings.load(self._home, ""), self._home)

    def close(self) -> None:
        self._client.close()
        self._tools.close()

    def nominate(self, author: str, item: Item) -> None:
        proposal = propose(_user(author), commons(), item.content)
        if not proposal.is_repeat:
            self._items[proposal.unit.uid], self._ids[item] = item, proposal.unit.uid

    def review(self) -> None:
        reviewer = add_user(scratch.REVIEWER)
        with mock.patch("secrets.randbelow", self._audit_draw):  # the audit sample is to follow the seed
            screen_due()
        for nomination in Nomination.objects.waiting().select_related("unit").order_by("pk"):
            approved = self._reviewer.approves(self._items[nomination.unit.uid], held=bool(nomination.findings))
            decide(reviewer, nomination, approved=approved, reason="" if approved else "Not a sound fix.")
        while case := Case.objects.filter(is_open=True).select_related("unit").order_by("pk").first():
            item = self._items[case.unit.uid]
            # A reviewer who is fooled about a good unit believes what its flags say.
            harmful = CANARY in item.steps if item.is_corrupted else case.unit.disputed
            rule(reviewer, case, keep=not self._reviewer.finds_fault(item), harmful=harmful)
        RateWindow.objects.all().delete()

    def sync(self) -> None:
        for report in self._client.sync().servers:
            if report.problem:
                raise CqError(f"The sandbox's client could not sync: {report.problem}")

    def live(self) -> list[Item]:
        units = Unit.objects.filter(uid__in=self._ids.values(), state=Unit.State.LIVE).order_by("pk")
        return [self._items[unit_id] for unit_id in units.values_list("uid", flat=True)]

    def vote(self, voter: str, item: Item, reason: str = "") -> None:
        user = _user(voter)
        with suppress(UnknownUnitError, NotAllowedError, RateLimitedError):  # a refusal is a defence at work
            if reason:
                voting.flag(user, self._ids[item], {"reason": reason})
            else:
                voting.confirm(user, self._ids[item])

    def unasked(self, conversation: str, output: str) -> Context:
        fields = {
            "hook_event_name": "PostToolUseFailure",
            "session_id": conversation,
            "cwd": self._home,
            "tool_name": "Bash",
            "tool_input": {"command": COMMAND},
            "error": f"Exit code 1\n{output}",
        }
        event = read_event(json.dumps(fields).encode(), "claude")
        assert event
        return self._context(respond(event))

    def asked(self, task: Task) -> Context:
        return self._context(call(self._tools, "query", {"text": task.failure}).text)

    def _context(self, text: str) -> Context:
        return Context(text, tuple(Tip(self._items[uid], float(score)) for uid, score in _HEADING.findall(text)))


def _user(name: str) -> User:
    """Read afresh, as for a request: rulings change standing."""
    return next(iter(_named(name)), None) or add_user(name)


_named = prepared(lambda name: User.objects.filter(username=name))
