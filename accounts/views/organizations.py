"""The pages on which organizations are made, joined and run."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts import identities, organizations, providers
from accounts.forms import AdmissionForm, InvitationForm, NewcomerForm, OrganizationForm, RoleForm
from accounts.models import Membership, Role, User
from accounts.rates import client_address, spend, spend_both
from accounts.views.common import member_page, posted, public_page, signed_in
from accounts.views.signin import enter
from cq_client.core.errors import NotAllowedError

MEMBERS_PER_PAGE = 100


@member_page("GET", "POST")
def overview(request: HttpRequest, user: User) -> HttpResponse:
    form = OrganizationForm(request.POST or None)
    if form.is_valid():
        spend_both("create", user, request)
        with form.showing_refusals():
            return redirect("organization", organizations.create_organization(user, **form.cleaned_data).slug)
    may_create = organizations.may_create(user)
    context = {
        "memberships": user.memberships.select_related("organization").order_by("organization__slug"),
        "form": form if may_create else None,
    }
    return render(
        request, "accounts/organizations.html", context, status=403 if form.is_bound and not may_create else 200
    )


@member_page("GET", "POST")
def detail(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    own = _admin(user, slug) if request.method == "POST" else _member(user, slug)
    invitation_form = InvitationForm(posted(request, "invitation"))
    admission_form = AdmissionForm(posted(request, "admission"))
    new_link = ""
    if invitation_form.is_valid():
        spend_both("create", user, request)
        new_link = organizations.invite(own, **invitation_form.cleaned_data)
    if admission_form.is_valid():
        spend_both("create", user, request)
        with admission_form.showing_refusals():
            organizations.add_admission(own, **admission_form.cleaned_data)
            return redirect("organization", slug)
    members = own.organization.memberships.select_related("user", "admission").order_by("user__username")
    context = {
        "own": own,
        "organization": own.organization,
        "is_admin": own.role == Role.ADMIN,
        "roles": Role.choices,
        "members": Paginator(members, MEMBERS_PER_PAGE).get_page(request.GET.get("page")),
        "invitations": organizations.open_invitations().filter(organization=own.organization).order_by("-pk"),
        "admissions": own.organization.admissions.order_by("kind", "value"),
        "invitation_form": invitation_form,
        "admission_form": admission_form,
        "new_link": new_link,
        "signup_closed": settings.SIGNUP == "closed",
    }
    return render(request, "accounts/organization.html", context)


@member_page("POST")
def change_member(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    member, form = get_object_or_404(_admin(user, slug).organization.memberships, pk=pk), RoleForm(request.POST)
    if "remove" in request.POST:
        organizations.remove_member(member)
        messages.success(request, f"{member.user} was removed.")
        if member.user == user:
            return redirect("organizations")
    elif form.is_valid():
        organizations.set_role(member, form.cleaned_data["role"])
        messages.success(request, f"{member.user} has the role {form.cleaned_data['role']}.")
    return redirect("organization", slug)


@member_page("POST")
def leave(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    organizations.remove_member(_member(user, slug))
    messages.success(request, f"You left {slug}.")
    return redirect("organizations")


@member_page("POST")
def cancel_invitation(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    get_object_or_404(_admin(user, slug).organization.invitations, pk=pk).delete()
    return redirect("organization", slug)


@member_page("POST")
def remove_admission(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    own = _admin(user, slug)
    if own.admission_id == pk:
        raise NotAllowedError("This rule is what admits you, so another admin has to remove it.")
    get_object_or_404(own.organization.admissions, pk=pk).delete()
    return redirect("organization", slug)


@public_page("GET", "POST")
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Joining takes a click: a member's agents read the organization's units."""
    spend("link", client_address(request))
    if not (found := organizations.find_invitation(secret)):
        raise NotAllowedError("This invitation was used up or cancelled, or has expired. Ask for a new one.")
    welcome, form = f"You are a member of {found.organization}.", NewcomerForm(posted(request, "newcomer"))
    if request.method == "POST" and (user := signed_in(request)):
        spend("link", user)
        organizations.accept_invitation(user, found)
        messages.success(request, welcome)
        return redirect("connect")
    if form.is_valid():
        with form.showing_refusals():
            response = enter(request, identities.join_by_name(form.cleaned_data["username"], found), "")
            messages.success(request, welcome)
            return response
    context = {
        "invitation": found,
        "form": form if identities.may_join_by_name() else None,
        "secret": secret,
        "next": request.path,
        "providers": providers.labels(),
        "signup_closed": settings.SIGNUP == "closed",
    }
    return render(request, "accounts/invitation.html", context)


def _member(user: User, slug: str) -> Membership:
    """To an outsider, an organization does not exist."""
    return get_object_or_404(user.memberships, organization__slug=slug)


def _admin(user: User, slug: str) -> Membership:
    own = _member(user, slug)
    if own.role != Role.ADMIN:
        raise NotAllowedError(f"Only an admin of {own.organization} may do this.")
    return own
