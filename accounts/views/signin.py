"""Signing in, by a provider or a one-time link."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from accounts import identities, providers
from accounts.links import redeem_link
from accounts.models import User
from accounts.organizations import find_invitation
from accounts.rates import client_address, spend
from accounts.views.common import public_page, signed_in
from cq_client.core.errors import CqError

SESSION_DAYS = 14
_NEXT_COOKIE = "cq_next"


@public_page("GET", "HEAD")
def signin(request: HttpRequest) -> HttpResponse:
    response = _page(request)
    if "next" in request.GET:  # a one-time link, opened in another tab, leads on to it too
        response.set_cookie(_NEXT_COOKIE, _local(request.GET["next"]), max_age=600, httponly=True, samesite="Lax")
    return response


@public_page("GET")
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    spend("link", client_address(request))
    user = redeem_link(secret)
    if user is None:
        return _page(request, "That link was used already, or has expired.")
    return enter(request, user, request.COOKIES.get(_NEXT_COOKIE, ""))


@public_page("POST")
def start(request: HttpRequest, provider: str) -> HttpResponse:
    _require_enabled(provider)
    spend("signin", client_address(request))
    request.session["signin"] = {
        "next": request.POST.get("next", ""),
        "invitation": request.POST.get("invitation", ""),
        "connecting": request.user.pk if "connect" in request.POST else None,
    }
    response: HttpResponse = providers.module_of(provider).redirect(request, provider)
    return response


@public_page("GET")
def callback(request: HttpRequest, provider: str) -> HttpResponse:
    _require_enabled(provider)
    spend("signin", client_address(request))
    started, current = request.session.pop("signin", {}), signed_in(request)
    invitation = find_invitation(started.get("invitation", ""))
    try:
        claims = providers.module_of(provider).claims(request, provider)
        if current and started.get("connecting") == current.pk:
            user = identities.connect(current, claims)
        else:
            user = identities.user_for(claims, invitation)
    except CqError as error:
        return _page(request, str(error))
    joined = invitation is not None and user.memberships.filter(organization=invitation.organization).exists()
    response = enter(request, user, "" if joined else started.get("next", ""))
    if invitation and joined:
        messages.success(request, f"You are a member of {invitation.organization}.")
    return response


def _page(request: HttpRequest, problem: str = "") -> HttpResponse:
    context = {"providers": providers.labels(), "next": request.GET.get("next", ""), "problem": problem}
    return render(request, "accounts/signin.html", context, status=403 if problem else 200)


def enter(request: HttpRequest, user: User, target: str) -> HttpResponse:
    spend("signin", user)
    request.session.clear_expired()
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    request.session.set_expiry(timedelta(days=min(SESSION_DAYS, settings.SIGNIN_DAYS)))  # use does not prolong it
    response = redirect(_local(target))
    response.delete_cookie(_NEXT_COOKIE)
    return response


def _local(target: str) -> str:
    is_path = target.startswith("/") and target.isascii() and target.isprintable()
    return target if is_path and url_has_allowed_host_and_scheme(target, None) else reverse("connect")


def _require_enabled(provider: str) -> None:
    if provider not in providers.labels():
        raise Http404
