"""Contributors: their record, their standing, and recalling what they brought in."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from accounts.models import Membership, User
from cq_client.core.errors import InvalidInputError
from knowledge.models import Revision, Space, Vote
from review.admin.scope import Visit, numbers, scoped
from review.models import Nomination
from review.trust import recall
from review.trust.reputation import set_standing
from review.trust.standing import has_standing


def record_of(person: User, space: Space) -> dict[str, Any]:
    """From their latest nominations in this space alone."""
    latest = person.nominations.filter(space=space).order_by("-pk").values_list("state", flat=True)[:1000]
    states = list(latest)
    counts = {state.value: states.count(state) for state in (Nomination.State.APPROVED, Nomination.State.REJECTED)}
    return {"person": person, "standing": has_standing(person, space), **counts}


@scoped
def find(visit: Visit) -> HttpResponse:
    name = visit.request.GET.get("name", "").strip().replace("\0", "")
    return visit.render(
        "people", tab="people", name=name, **visit.page(_known(visit.space).filter(username__icontains=name))
    )


@scoped
def person(visit: Visit, pk: int) -> HttpResponse:
    space, who = visit.space, get_object_or_404(_known(visit.space), pk=pk)
    if visit.request.method != "POST":
        revisions = recall.brought_in_by(who, space)
        return visit.render(
            "person",
            tab="people",
            record=record_of(who, space),
            total=revisions.count(),
            recalls=recall.undoable_in(space, who.recalls.all()),
            keys=who.signing_keys.order_by("pk"),
            **visit.page(revisions.select_related("unit"), newest_first=True),
        )
    if (standing := visit.given("standing")) in User.Standing.values:
        set_standing(visit.user, space, who, User.Standing(standing))
        news = f"{who} has {'' if has_standing(who, space) else 'no '}standing in {space}."
    elif visit.given("action") == "ban":
        recall.ban(visit.user, space, who)
        news = f"All that {who} brought into {space} is recalled."
    elif undone := numbers([visit.given("undo")]):
        recall.undo_recall(visit.user, space, get_object_or_404(who.recalls, pk=undone[0]))
        news = "The recall is undone."
    else:
        raise InvalidInputError("action", "choose one")
    return visit.done(news, "person", who.pk)


def _known(space: Space) -> QuerySet[User]:
    """Members, and whoever has contributed or voted here. The commons has no list of all accounts."""
    return User.objects.filter(
        Exists(Membership.objects.filter(user=OuterRef("pk"), organization=space.organization_id or 0))
        | Exists(Revision.objects.filter(author=OuterRef("pk"), unit__space=space))
        | Exists(Vote.objects.filter(voter=OuterRef("pk"), unit__space=space))
    )
