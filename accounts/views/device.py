"""The routes that `cq login` calls, and the page on which its user approves it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts import logins
from accounts.forms import SpaceForm
from accounts.models import User
from accounts.rates import client_address, spend, spend_both
from accounts.views.common import View, member_page
from cq_client.core.errors import RateLimitedError

POLL_SECONDS = 2


def _oauth_route(view: Callable[[HttpRequest], Mapping[str, object]]) -> View:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return JsonResponse(view(request))
        except logins.GrantError as error:
            return JsonResponse({"error": error.code, "error_description": str(error)}, status=400)
        except RateLimitedError as error:
            body = {"error": "slow_down", "detail": str(error)}
            return JsonResponse(body, status=429, headers={"Retry-After": str(error.retry_after)})

    return csrf_exempt(never_cache(require_POST(answer)))


@_oauth_route
def authorize(request: HttpRequest) -> Mapping[str, object]:
    address = client_address(request)
    spend("device", address)
    secret, waiting = logins.request_login(request.POST.get("machine", ""), address)
    page = f"{settings.BASE_URL}{reverse('device')}"
    return {
        "device_code": secret,
        "user_code": waiting.user_code,
        "verification_uri": page,
        "verification_uri_complete": f"{page}?code={waiting.user_code}",
        "expires_in": logins.REQUEST_SECONDS,
        "interval": POLL_SECONDS,
    }


@_oauth_route
def token(request: HttpRequest) -> Mapping[str, object]:
    match request.POST.get("grant_type"):
        case "urn:ietf:params:oauth:grant-type:device_code":
            return logins.redeem(request.POST.get("device_code", ""))
        case "refresh_token":
            return logins.refresh(request.POST.get("refresh_token", ""))
    raise logins.GrantError("unsupported_grant_type", "This server grants device codes and refresh tokens.")


@_oauth_route
def revoke(request: HttpRequest) -> Mapping[str, object]:
    with suppress(logins.GrantError):  # RFC 7009: an unknown token is as good as revoked
        logins.revoke(request.POST.get("token", ""))
    return {}


@member_page("GET", "POST")
def approval(request: HttpRequest, user: User) -> HttpResponse:
    if not (code := request.GET.get("code")):
        return render(request, "accounts/device.html")
    spend_both("device", user, request)
    if not (waiting := logins.find_request(code)):
        return render(request, "accounts/device.html", {"unknown": True}, status=404)
    form = SpaceForm(user, request.POST or None)
    if "deny" in request.POST:
        logins.deny(waiting)
        messages.info(request, "The login was denied.")
    elif form.is_valid():
        logins.approve(waiting, user, form.cleaned_data["space"])
        messages.success(request, f"{waiting} is connected. You can go back to the terminal.")
    else:
        context = {"waiting": waiting, "form": form, "elsewhere": waiting.address != client_address(request)}
        return render(request, "accounts/device.html", context)
    return redirect("keys")
