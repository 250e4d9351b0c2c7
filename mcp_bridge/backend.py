"""The tools, acting on the server's own data for one caller."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from accounts.keys import Caller
from accounts.rates import spend
from cq_client.core.search.query import Query
from cq_client.core.tools import Answer, Receipt
from cq_client.core.types import Unit
from knowledge import models
from knowledge.catalog import statistics
from knowledge.documents import document
from knowledge.search import find_unit, search
from knowledge.spaces import home_space
from review.entry import proposals
from review.trust import voting

REFLECT_PROCEDURE = """\
This server cannot read your transcript, so go through the conversation yourself.
1. List each failure that took real work and is now solved. Leave out typos, and what a cq unit told you.
2. Call `query` with its error. If a unit already gives the fix, `confirm` that unit.
3. Write the rest so that they hold in other projects: summary, detail (the cause), action (the fix), error \
(the output), dead_ends. Leave out secrets and private names.
4. Show them to the user, and `propose` those that the user accepts."""


@dataclass(frozen=True)
class ServerBackend:
    caller: Caller
    address: str
    repository: str = ""  # the server cannot see the agent's folder

    def search(self, query: Query) -> Answer:
        return Answer(search(self.caller.user, query))

    def get(self, unit_id: str) -> Unit:
        return document(find_unit(self.caller.user, unit_id))

    def propose(self, fields: Mapping[str, Any], force: bool) -> Receipt:
        self._count("propose")
        proposal = proposals.propose(self.caller.user, home_space(self.caller), fields, force=force)
        return Receipt(document(proposal.unit), _notes(proposal, force), proposal.is_repeat)

    def confirm(self, unit_id: str, error: str) -> Receipt:
        self._count("vote")
        return Receipt(document(voting.confirm(self.caller.user, unit_id, error=error)))

    def flag(self, unit_id: str, fields: Mapping[str, Any]) -> Receipt:
        self._count("flag")
        return Receipt(document(voting.flag(self.caller.user, unit_id, fields)))

    def reflect(self, path: str | None) -> str:
        return REFLECT_PROCEDURE

    def status(self) -> dict[str, Any]:
        return statistics(self.caller.user) | {
            "user": self.caller.user.username,
            "proposals_go_to": None if self.caller.read_only else home_space(self.caller).key,
        }

    def _count(self, action: str) -> None:
        self.caller.require_write()
        spend(action, self.address)


def _notes(proposal: proposals.Proposal, force: bool) -> list[str]:
    if proposal.is_repeat:
        insist = "" if force else " If yours is another fix, propose it again with force."
        return [f"If it worked for you, confirm it, with your error.{insist}"]
    unit = proposal.unit
    waits = unit.state == models.Unit.State.PENDING
    where = f"Sent to {unit.space} for review; you can use it now." if waits else "Stored in your personal space."
    return [f"Redacted: {', '.join(dict.fromkeys(proposal.redacted))}.", where] if proposal.redacted else [where]
