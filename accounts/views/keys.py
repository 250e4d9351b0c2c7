"""A user's agent logins, API keys and signing keys."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from accounts import signing
from accounts.forms import KeyForm, SigningKeyForm
from accounts.keys import issue_key
from accounts.models import User
from accounts.rates import spend_both
from accounts.views.common import member_page, posted


@member_page("GET", "POST")
def keys(request: HttpRequest, user: User) -> HttpResponse:
    key_form, signing_form = KeyForm(user, posted(request, "key")), SigningKeyForm(posted(request, "signing"))
    new_key = ""
    if key_form.is_valid():
        spend_both("create", user, request)
        with key_form.showing_refusals():
            options = dict(key_form.cleaned_data)
            new_key = issue_key(user, options.pop("space"), **options)
            key_form = KeyForm(user, None)
    if signing_form.is_valid():
        spend_both("create", user, request)
        with signing_form.showing_refusals():
            registered = signing.register_signing_key(user, signing_form.cleaned_data["proof"])
            messages.success(request, f"The signing key {registered} is registered.")
            return redirect("keys")
    credentials = user.api_keys.filter(revoked_at=None).select_related("organization").order_by("-pk")
    context = {
        "new_key": new_key,
        "logins": credentials.filter(is_login=True, expires_at__gt=timezone.now()),
        "api_keys": credentials.filter(is_login=False),
        "signing_keys": user.signing_keys.order_by("-pk"),
        "statement": signing.statement_for(user),
        "key_form": key_form,
        "signing_form": signing_form,
        "now": timezone.now(),
    }
    return render(request, "accounts/keys.html", context)


@member_page("POST")
def revoke_key(request: HttpRequest, user: User, public_id: str) -> HttpResponse:
    key = get_object_or_404(user.api_keys, public_id=public_id)
    user.api_keys.filter(pk=key.pk).revoke()
    messages.success(request, f"{key} is revoked.")
    return redirect("keys")


@member_page("POST")
def revoke_signing_key(request: HttpRequest, user: User, fingerprint: str) -> HttpResponse:
    signing.revoke_signing_key(get_object_or_404(user.signing_keys, fingerprint=fingerprint))
    messages.success(request, f"The signing key {fingerprint} is revoked.")
    return redirect("keys")
