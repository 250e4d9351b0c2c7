"""Writing and editing units by hand, and what became of them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.views.common import member_page
from cq_client.core.errors import NotAllowedError
from cq_site.pages.forms import EditForm, NewUnitForm
from cq_site.pages.visitors import count_write, show_unit
from knowledge.models import Unit
from knowledge.search import find_unit
from knowledge.spaces import spaces_of
from review.entry.proposals import Proposal, propose
from review.upkeep.editing import may_change, revise

PAGE_SIZE = 50


@member_page("GET", "HEAD", "POST")
def write(request: HttpRequest, user: User) -> HttpResponse:
    form = NewUnitForm(request.POST or None, [space for space in spaces_of(user) if not space.is_commons])
    twin = None
    if form.is_valid():
        given = form.cleaned_data
        with form.showing_refusals():
            count_write(request, "propose")
            proposal = propose(user, form.spaces[given["space"]], given, force=given["force"])
            if not proposal.is_repeat:
                return _show_proposed(request, proposal)
            twin = proposal.unit
    return render(request, "pages/write.html", {"form": form, "twin": twin})


@member_page("GET", "HEAD", "POST")
def edit(request: HttpRequest, user: User, unit_id: str) -> HttpResponse:
    unit = find_unit(user, unit_id, served=False)
    if not may_change(user, unit):
        raise NotAllowedError("You cannot edit this unit.")
    form = EditForm(request.POST or None, unit.revision.content)
    if form.is_valid():
        with form.showing_refusals():
            count_write(request, "propose")
            return _show_proposed(request, revise(user, unit.uid, form.edited()))
    return render(request, "pages/write.html", {"form": form, "edited": unit})


@member_page("GET", "HEAD")
def my_proposals(request: HttpRequest, user: User) -> HttpResponse:
    outcomes = user.outcomes.filter(unit__in=Unit.objects.visible_to(user).filter(outcomes__user=user))
    newest = outcomes.select_related("unit__current", "unit__space").order_by("-updated_at")
    return render(
        request, "pages/proposals.html", {"page": Paginator(newest, PAGE_SIZE).get_page(request.GET.get("page"))}
    )


def _show_proposed(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    space = proposal.unit.space
    news = "Saved." if space.is_personal else f"Sent to {space} for review."
    if proposal.redacted:
        messages.warning(request, f"Redacted: {', '.join(proposal.redacted)}.")
    return show_unit(request, proposal.unit.uid, "Nothing was changed." if proposal.is_repeat else news)
