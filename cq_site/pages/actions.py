"""The buttons on a unit's page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from accounts.views.common import member_page
from cq_client.core.errors import ConflictError
from cq_site.pages.visitors import count_write, show_unit
from knowledge.models import Space
from knowledge.muting import set_muted
from knowledge.search import find_unit
from review.entry import proposals
from review.trust import voting
from review.upkeep import editing, purging


@member_page("POST")
def confirm(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    count_write(request, "vote")
    unit = voting.confirm(user, unit_id)
    own = unit.author_id == user.pk and not unit.space.is_personal
    return show_unit(request, unit_id, "Noted. An author's own confirmation adds nothing." if own else "Confirmed.")


@member_page("POST")
def flag(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    count_write(request, "flag")
    unit = voting.flag(user, unit_id, request.POST.dict())
    if unit.state == unit.State.SUSPENDED:
        messages.success(request, "Flagged. The unit is out of service until a reviewer has looked at it.")
        return redirect("browse")
    return show_unit(request, unit_id, "Flagged.")


@member_page("POST")
def withdraw(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    count_write(request, "propose")
    editing.withdraw(user, unit_id)
    messages.success(request, "Withdrawn. Agents lose the unit at their next sync.")
    return redirect("browse")


@member_page("POST")
def purge(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    count_write(request, "propose")
    purging.purge(user, find_unit(user, unit_id, served=False))
    messages.success(request, "Purged. If it held a secret, revoke that secret.")
    return redirect("browse")


@member_page("POST")
def supersede(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    count_write(request, "propose")
    editing.supersede(user, unit_id, request.POST.get("successor_id", "").strip())
    return show_unit(request, unit_id, "Superseded.")


@member_page("POST")
def mute(request: HttpRequest, user: User, unit_id: str, slug: str) -> HttpResponse:
    space = get_object_or_404(Space.objects.visible_to(user), organization__slug=slug)
    muted = "unmute" not in request.POST
    set_muted(user, space, find_unit(user, unit_id).uid, muted=muted)
    return show_unit(request, unit_id, f"{'Muted' if muted else 'No longer muted'} for {space}.")


@member_page("GET", "HEAD", "POST")
def nominate(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    source = find_unit(user, unit_id)
    content = proposals.public_content(user, source)
    if request.method != "POST":
        return render(request, "pages/nominate.html", {"unit": content, "source": source})
    if request.POST.get("hash") != source.revision.hash:
        raise ConflictError("The unit has changed since you saw what would become public. Look at it again.")
    count_write(request, "nominate")
    copy = proposals.nominate(user, source)
    news = "The commons has this unit already." if copy.is_repeat else "Nominated. This is the copy for the commons."
    return show_unit(request, copy.unit.uid, news)
