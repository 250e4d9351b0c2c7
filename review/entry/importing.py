"""Bringing a file of units into a shared space."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from cq_client.core.errors import InvalidInputError
from cq_client.core.importing import ImportedUnit
from cq_client.core.units import content_of
from knowledge.evidence import Baseline
from knowledge.models import Alias, Revision, Space, Unit
from knowledge.spaces import lock_space, require_member
from knowledge.units import add_units, draft_revision, lock_unit, save_unit
from review.models import AuditEntry, Decision, Nomination

BATCH = 5000
MAX_VERSION = 100_000  # leaves room for edits below the highest that a vote can name
_NOMINATION_STATES = {Unit.State.LIVE: Nomination.State.APPROVED, Unit.State.REJECTED: Nomination.State.REJECTED}


@dataclass
class ImportReport:
    states: Counter[str] = field(default_factory=Counter)
    known: int = 0
    over_limits: dict[str, str] = field(default_factory=dict)  # the problem, by unit id


@transaction.atomic
def import_units(space: Space, units: Iterable[ImportedUnit], *, approve: bool) -> ImportReport:
    """Store all of the units or none. Those that an earlier import brought are left as they are."""
    space, report, remaining = lock_space(space.pk), ImportReport(), iter(units)
    if space.requires_signatures:
        raise InvalidInputError("signature", f"{space} takes only signed units, and an import carries no signatures")
    while batch := list(islice(remaining, BATCH)):
        new = _new_by_id(space, batch)
        report.known += len(batch) - len(new)
        drafts = [_draft(uid, item, _state(space, item, approve)) for uid, item in new.items()]
        if drafts:
            add_units(space, drafts)
            _record_origins(space, [(unit, new[unit.uid]) for unit, _ in drafts], report)
    if report.states:
        AuditEntry.objects.create(space=space, action="imported and approved" if approve else "imported")
    return report


@transaction.atomic
def attach_author(space: Space, imported_name: str, user: User, actor: User | None = None) -> int:
    """Make a user the author of the units that were imported under a name."""
    require_member(user, space)
    lock_space(space.pk)
    units = list(space.units.filter(author=None, imported_author=imported_name).exclude(imported_author=""))
    if not units:
        raise InvalidInputError("author", f"{space} has no unattached unit by {imported_name!r}")
    for unit in map(lock_unit, units):
        unit.author, unit.imported_author = user, ""
        imported = unit.revisions.earliest("number")
        unit.revisions.filter(pk=imported.pk).update(author=user)
        imported.nominations.update(nominator=user)
        save_unit(unit)
    AuditEntry.objects.create(space=space, actor=actor, person=user, action="author attached")
    return len(units)


def _new_by_id(space: Space, batch: list[ImportedUnit]) -> dict[str, ImportedUnit]:
    """An id that another space holds is replaced, by the same one each time. The commons never shows a source's id."""
    holders = Unit.objects.filter(uid__in=[item.unit["id"] for item in batch]).values_list("uid", "space")
    elsewhere = {uid for uid, space_id in holders if space_id != space.pk}
    by_id: dict[str, ImportedUnit] = {}
    for item in batch:
        uid = item.unit["id"]
        if uid in elsewhere or (space.is_commons and item.unit["tier"] == "private"):
            uid = "ku_" + hashlib.sha256(f"{space.key} {uid}".encode()).hexdigest()[:32]
        by_id.setdefault(uid, item)
    for uid in Unit.objects.filter(uid__in=list(by_id)).values_list("uid", flat=True):
        del by_id[uid]
    return by_id


def _state(space: Space, item: ImportedUnit, approve: bool) -> Unit.State:
    if space.is_commons and item.unit["repository"]:
        raise InvalidInputError("repository", f"{item.unit['id']} is limited to one, so it cannot go to the commons")
    if item.status == "rejected":
        return Unit.State.REJECTED
    if item.problem or item.status == "pending":
        return Unit.State.PENDING
    # A team's approval is not one for the public.
    approved_before = item.status == "approved" and not space.is_commons
    return Unit.State.LIVE if approve or approved_before else Unit.State.PENDING


def _draft(uid: str, item: ImportedUnit, state: Unit.State) -> tuple[Unit, Revision]:
    source = item.unit
    revision = draft_revision(content_of(source), None)
    revision.number, revision.reviewed = min(source["version"], MAX_VERSION), state == Unit.State.LIVE
    baseline: Baseline = {
        "action_hash": revision.action_hash,
        "confidence": source["confidence"],
        "confirmations": source["confirmations"],
        "last_confirmed": source["last_confirmed"],
        "flags": source["flags"],
    }
    unit = Unit(
        uid=uid,
        state=state,
        imported_author=source["created_by"],
        first_observed=datetime.fromisoformat(source["first_observed"]),
        baseline=baseline,
        confidence=source["confidence"],
        confirmations=source["confirmations"],
        last_confirmed=datetime.fromisoformat(source["last_confirmed"]),
        flags=source["flags"],
        flag_count=len(source["flags"]),
    )
    return unit, revision


def _record_origins(space: Space, added: list[tuple[Unit, ImportedUnit]], report: ImportReport) -> None:
    """Old ids, earlier decisions, and a nomination for all that is not decided."""
    aliases, nominations, decisions = [], [], []
    for unit, item in added:
        report.states[unit.state] += 1
        old_ids = set() if space.is_commons else {item.old_id, item.unit["id"]} - {"", unit.uid}
        aliases += [Alias(old_id=old_id, unit=unit) for old_id in old_ids]
        if unit.state == Unit.State.LIVE and not item.status:
            continue
        nomination = Nomination(space=space, unit=unit, revision=unit.revision)
        nominations.append(nomination)
        if unit.state != Unit.State.PENDING:
            decisions.append(_earlier_decision(nomination, item))
        elif item.problem:
            report.over_limits[unit.uid] = item.problem
            nomination.state, nomination.findings = Nomination.State.WAITING, [_limit_finding(item.problem)]
    Alias.objects.bulk_create(aliases)
    Nomination.objects.bulk_create(nominations)
    Decision.objects.bulk_create(decisions)


def _earlier_decision(nomination: Nomination, item: ImportedUnit) -> Decision:
    nomination.state = _NOMINATION_STATES[Unit.State(nomination.unit.state)]
    nomination.created_at = nomination.unit.first_observed
    nomination.decided_at = datetime.fromisoformat(item.reviewed_at) if item.reviewed_at else timezone.now()
    return Decision(
        nomination=nomination,
        approved=nomination.state == Nomination.State.APPROVED,
        by_person=True,
        imported_reviewer=item.reviewed_by,
        created_at=nomination.decided_at,
    )


def _limit_finding(problem: str) -> dict[str, object]:
    span = {"field": problem.partition(":")[0], "start": 0, "end": 0}
    return {"guardrail": "schema", "kind": "over the limits", "message": problem, "blocks": True, **span}
