"""Taking back all that a contributor, or a stolen signing key, brought in."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from accounts.models import SigningKey, User
from accounts.signing import revoke_signing_key
from cq_client.core.errors import ConflictError, NotAllowedError
from knowledge.models import Outcome, Revision, Space, Unit, Vote
from knowledge.spaces import commons, lock_space, lock_spaces
from knowledge.units import lock_unit, save_unit, tell
from review import audit
from review.entry.added_errors import rebase_added_errors
from review.entry.decisions import requeue, roll_back
from review.models import Case, Merge, Nomination, Recall
from review.roles import require_admin
from review.trust.cases import close_cases, open_case
from review.trust.flags import weigh_flags
from review.trust.reputation import recount, refresh_voter, require_authority
from review.upkeep.editing import take_out


def brought_in_by(person: User, space: Space) -> QuerySet[Revision]:
    """Their units, their edits and added errors, also as a reviewer reworded them or merged them elsewhere."""
    taken_in = person.revisions.filter(Q(published_at__isnull=False) | Q(unit__current=F("pk")))
    own = person.revisions.values("pk").union(
        person.nominations.values("revision"),
        Merge.objects.filter(source__in=taken_in.values("unit")).values("revision"),
    )
    # With a join to the units instead, SQLite would walk all of the space's.
    return Revision.objects.filter(Exists(space.units.filter(pk=OuterRef("unit"))), pk__in=own)


def signed_with(key: SigningKey) -> QuerySet[Revision]:
    """With the reviewers' rewordings and merges of it."""
    signed = Revision.objects.filter(signature__fingerprint=key.fingerprint)
    reworded = key.user.nominations.filter(unit__revisions__in=signed).exclude(revision__author=key.user)
    return Revision.objects.filter(
        Q(pk__in=signed)
        | Q(pk__in=reworded.values("revision"))
        | Q(pk__in=Revision.objects.filter(merges__source__current__in=signed))
    )


@transaction.atomic
def ban(actor: User, space: Space, person: User) -> Recall:
    """Recall a person's contributions and votes from a space. From the commons, they are also barred."""
    require_authority(actor, space, person)
    if not space.is_commons:
        require_admin(actor, space)
    lock_space(space.pk)
    if space.is_commons and not User.objects.filter(pk=person.pk, banned_at=None).update(banned_at=timezone.now()):
        raise ConflictError(f"{person} is banned already.")
    recall = _recall(actor, Recall(contributor=person, space=space), brought_in_by(person, space))
    votes = person.votes.filter(unit__space=space, ruling="")
    recall.votes = list(votes.values_list("pk", flat=True))
    recall.save()
    _rule_votes(recall, Vote.Ruling.DISMISSED)
    refresh_voter(space, person)
    audit.record_in(space, "banned" if space.is_commons else "recalled", actor, person)
    return recall


@transaction.atomic
def recall_key(actor: User, key: SigningKey) -> Recall:
    """Revoke a stolen key, and recall what it signed from every space."""
    if actor.pk != key.user_id and not actor.is_operator:
        raise NotAllowedError("Only a key's owner or an operator can report it stolen.")
    revoke_signing_key(key)
    holders = Space.objects.filter(pk__in=signed_with(key).values("unit__space"))
    lock_spaces([commons(), *holders])  # a signed unit may be on its way to the commons
    for space in holders.all():
        audit.record_in(space, "key stolen", actor, key.user)
    recall = _recall(actor, Recall(contributor=key.user, key=key), signed_with(key))
    recall.save()
    return recall


@transaction.atomic
def undo_recall(actor: User, space: Space, recall: Recall) -> None:
    """Put back what was recalled from one space, where it has not changed since. A stolen key stays revoked."""
    require_authority(actor, space, recall.contributor)
    lock_space(space.pk)
    if not (found := undoable_in(space, Recall.objects.select_for_update().filter(pk=recall.pk))):
        raise ConflictError("This recall was undone already.")
    (recall,) = found
    here = _units_of(recall, space)
    for change in reversed(recall.units):
        if unit := space.units.filter(pk=change["unit"], **change["after"]).first():
            _put_back(actor, lock_unit(unit), change)
    withdrawn = space.nominations.filter(pk__in=recall.nominations, state=Nomination.State.WITHDRAWN)
    for nomination in withdrawn.filter(unit__state__in=(Unit.State.LIVE, Unit.State.PENDING)):
        requeue(nomination, lock_unit(nomination.unit))
    _repeat_later_recalls(actor, space, recall, here)
    if recall.space_id:
        if space.is_commons:
            User.objects.filter(pk=recall.contributor_id).update(banned_at=None)
        _rule_votes(recall, "")
        refresh_voter(space, recall.contributor)
        recall.delete()
    else:
        recall.units = [change for change in recall.units if change["unit"] not in here]
        recall.nominations = list(
            Nomination.objects.filter(pk__in=recall.nominations).exclude(space=space).values_list("pk", flat=True)
        )
        recall.save()
    audit.record_in(space, "recall undone", actor, recall.contributor)


def undoable_in(space: Space, recalls: QuerySet[Recall]) -> list[Recall]:
    """The space's own recalls, and those of a key that still keep something from it."""
    recalls = recalls.filter(Q(space=space) | Q(space=None)).order_by("pk")
    return [recall for recall in recalls if recall.space_id or _units_of(recall, space)]


def _units_of(recall: Recall, space: Space) -> set[int]:
    changed = Q(pk__in=[change["unit"] for change in recall.units])
    unqueued = Q(pk__in=Nomination.objects.filter(pk__in=recall.nominations).values("unit"))
    return set(space.units.filter(changed | unqueued).values_list("pk", flat=True))


def _repeat_later_recalls(actor: User, space: Space, undone: Recall, units: set[int]) -> None:
    """They found nothing to take from these units, which were out at the time."""
    later = Recall.objects.filter(Q(space=space) | Q(space=None), pk__gt=undone.pk)
    for recall in later.select_for_update().order_by("pk"):
        tainted = signed_with(recall.key) if recall.key else brought_in_by(recall.contributor, space)
        _recall(actor, recall, tainted.filter(unit__in=units)).save()


def _recall(actor: User, recall: Recall, tainted: QuerySet[Revision]) -> Recall:
    waiting = Nomination.objects.open().filter(revision__in=tainted)
    recall.nominations += list(waiting.values_list("pk", flat=True))
    waiting.update(state=Nomination.State.WITHDRAWN)
    units = Unit.objects.filter(pk__in=tainted.values("unit")).exclude(state__in=(Unit.State.PURGED, Unit.State.MERGED))
    for unit in map(lock_unit, list(units)):
        before = {"state": unit.state, "current_id": unit.current_id}
        published = {
            str(pk): moment.isoformat() for pk, moment in unit.revisions.values_list("pk", "published_at") if moment
        }
        if first := tainted.filter(unit=unit).exclude(published_at=None).order_by("published_at").first():
            roll_back(unit, first)
        if unit.state == Unit.State.PENDING and (first or tainted.filter(pk=unit.revision.pk).exists()):
            recall.nominations += unit.nominations.open().values_list("pk", flat=True)  # other people's, too
            take_out(unit, actor, Unit.State.REMOVED, "Recalled, with all else from the same source.")
            close_cases(unit)
        else:
            unit.outcomes.filter(user=recall.contributor, fate=Outcome.Fate.WAITING).update(fate=Outcome.Fate.REMOVED)
            save_unit(unit)
            rebase_added_errors(unit)
            weigh_flags(unit)
            if first:
                audit.record("rolled back", actor, unit.revision)
        after = {"state": unit.state, "current_id": unit.current_id}
        if first or after != before:
            recall.units.append({"unit": unit.pk, "before": before, "after": after, "published": published})
    return recall


def _put_back(actor: User, unit: Unit, change: dict[str, Any]) -> None:
    for revision_id, moment in change["published"].items():
        unit.revisions.filter(pk=revision_id).update(published_at=parse_datetime(moment))
    unit.state, unit.current = change["before"]["state"], unit.revisions.get(pk=change["before"]["current_id"])
    if unit.state == Unit.State.LIVE:
        tell(unit.author_id, unit, Outcome.Fate.APPROVED, "Restored by a reviewer.")
    elif unit.state == Unit.State.SUSPENDED:
        open_case(unit, Case.Kind.FLAGS)
    save_unit(unit)
    rebase_added_errors(unit)
    weigh_flags(unit)
    audit.record("restored", actor, unit.revision)


def _rule_votes(recall: Recall, ruling: str) -> None:
    votes = Vote.objects.filter(pk__in=recall.votes)
    votes.update(ruling=ruling)
    recount(list(Unit.objects.filter(pk__in=votes.values("unit"))))
