"""Reporting a signing key stolen, which its owner can do without being a reviewer."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from accounts.models import SigningKey, User
from knowledge.models import Space
from review.trust.recall import recall_key, signed_with

LISTED = 500


@never_cache
@login_required
def stolen_key(request: HttpRequest, fingerprint: str) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    key = get_object_or_404(SigningKey if user.is_operator else user.signing_keys, fingerprint=fingerprint)
    if request.method == "POST":
        recall_key(user, key)
        messages.success(request, "The key is revoked, and all that it signed is recalled.")
        return redirect(request.path)
    spaces = Space.objects.visible_to(user) if key.user_id == user.pk else Space.objects.reviewed_by(user)
    signed = signed_with(key).filter(unit__space__in=spaces).select_related("unit__space").order_by("-pk")
    return render(
        request, "admin/review/stolen_key.html", {"key": key, "rows": signed[:LISTED], "total": signed.count()}
    )
