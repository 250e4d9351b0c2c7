"""Making one unit of two near-duplicates."""

from django.db import transaction
from django.db.models import Q

from accounts.models import User
from cq_client.core import limits
from cq_client.core.errors import ConflictError, InvalidInputError
from cq_client.core.types import Content
from knowledge.evidence import counted_votes
from knowledge.models import Alias, Outcome, Revision, Unit
from knowledge.units import add_revision, lock_unit, publish, save_unit, tell
from review import audit
from review.entry.added_errors import rebase_added_errors
from review.entry.decisions import requeue, require_approvable, roll_back
from review.models import Case, Merge, Nomination, Recall
from review.roles import lock_to_review
from review.trust.cases import close_cases
from review.trust.flags import weigh_flags
from review.upkeep.editing import take_out


@transaction.atomic
def merge(reviewer: User, source: Unit, target_id: str) -> Unit:
    """Fold a live or waiting unit into a live one. Its votes, errors and ids go along."""
    source = lock_to_review(reviewer, source)
    others = source.space.units.filter(state=Unit.State.LIVE).exclude(pk=source.pk)
    found = others.filter(uid=target_id).first() if target_id.isprintable() else None
    if found is None or found.revision.content["repository"] != source.revision.content["repository"]:
        raise InvalidInputError("target", "must be another live unit of the same space and repository")
    target, record = lock_unit(found), Merge(source=source, nomination=_waiting_nomination(reviewer, source))

    # One person, one vote. "Duplicate" is settled by the merge.
    votes = counted_votes(source).exclude(reason="duplicate")
    votes = votes.exclude(voter__in=target.votes.exclude(voter=None).values("voter"))
    record.votes = {str(pk): revision for pk, revision in votes.values_list("pk", "revision")}
    source.votes.filter(pk__in=list(record.votes)).update(unit=target, revision=target.revision)

    record.old_ids = list(source.aliases.values_list("old_id", flat=True))
    aliases = (Alias(old_id=old_id, unit=target) for old_id in [source.uid, *record.old_ids])
    Alias.objects.bulk_create(aliases, ignore_conflicts=True)

    record.revision = _move_errors(reviewer, source, target)
    record.save()
    source.successor = target
    take_out(source, reviewer, Unit.State.MERGED, f"Merged into {target}.")
    close_cases(source)
    save_unit(target)
    weigh_flags(target)
    return target


@transaction.atomic
def unmerge(reviewer: User, source: Unit) -> None:
    source = lock_to_review(reviewer, source)
    if source.state != Unit.State.MERGED or source.successor is None:
        raise ConflictError(f"{source} is not merged.")
    record, target = Merge.objects.get(source=source), lock_unit(source.successor)
    if target.state == Unit.State.MERGED:
        raise ConflictError(f"{target} has been merged since. Reverse that first.")
    fingerprint = (source.revision.signature or {}).get("fingerprint", "")
    if Recall.objects.filter(
        Q(contributor=source.contributor, space=source.space) | Q(key__fingerprint=fingerprint)
    ).exists():
        raise ConflictError(f"{source} comes from a contributor or a key that was recalled.")
    for vote_id, revision_id in record.votes.items():
        target.votes.filter(pk=vote_id).update(unit=source, revision=revision_id)
    target.aliases.filter(old_id__in=[source.uid, *record.old_ids]).delete()
    if record.revision_id == target.current_id and target.revision.published_at:
        roll_back(target, target.revision)
        audit.record("rolled back", reviewer, target.revision)
    save_unit(target)
    rebase_added_errors(target)
    weigh_flags(target)
    source.successor, source.state = None, Unit.State.PENDING if record.nomination else Unit.State.LIVE
    if record.nomination:
        requeue(record.nomination, source)
    else:
        tell(source.author_id, source, Outcome.Fate.APPROVED, "No longer merged.")
        save_unit(source)
        weigh_flags(source)
    record.delete()
    audit.record("unmerged", reviewer, source.revision)


def _waiting_nomination(reviewer: User, source: Unit) -> Nomination | None:
    """Merging a waiting unit publishes its errors, so it takes all that an approval does."""
    if source.state == Unit.State.LIVE:
        if source.cases.filter(is_open=True, kind=Case.Kind.AUDIT).exists():
            raise ConflictError(f"{source} is in the audit sample. Rule on that first.")
        return None
    nomination = source.nominations.waiting().filter(revision=source.revision).first()
    if source.state != Unit.State.PENDING or nomination is None or nomination.is_blocked:
        raise ConflictError(f"Only a live unit, or a screened one with no blocking finding, can be merged: {source}.")
    require_approvable(reviewer, nomination, source)
    return nomination


def _move_errors(reviewer: User, source: Unit, target: Unit) -> Revision | None:
    content: Content = target.revision.content
    errors = list(dict.fromkeys(content["errors"] + source.revision.content["errors"]))[: limits.ERRORS]
    if errors == content["errors"] or target.space.requires_signatures:  # the wider wording would be unsigned
        return None
    revision = add_revision(target, {**content, "errors": errors}, reviewer)
    publish(target, revision, reviewed=target.revision.reviewed)
    audit.record("errors merged in", reviewer, revision)
    rebase_added_errors(target)
    return revision
