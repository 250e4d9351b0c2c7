"""Signing in."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.links import redeem_link


@require_GET
def signin(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/signin.html")


@never_cache
@require_GET
def signin_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    user = redeem_link(secret)
    if user is None:
        return render(request, "accounts/signin.html", {"link_failed": True}, status=403)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("connect")
