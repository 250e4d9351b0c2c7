"""Connecting an agent, and an organization's rules for its space."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import Organization, Role, User
from cq_site.downloads import connect_lines
from cq_site.pages.forms import SpaceSettingsForm
from cq_site.pages.visitors import member_page
from knowledge.documents import listed
from knowledge.models import Unit
from knowledge.spaces import organization_space


@require_safe
@member_page
def connect(request: HttpRequest, user: User) -> HttpResponse:
    context = {"base_url": settings.BASE_URL, "lines": connect_lines(settings.BASE_URL).items()}
    return render(request, "pages/connect.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@member_page
def space_settings(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    organization = get_object_or_404(Organization, slug=slug, memberships__user=user, memberships__role=Role.ADMIN)
    space = organization_space(organization)
    form = SpaceSettingsForm(request.POST or None, instance=space, label_suffix="")
    if form.is_valid():
        space.save(update_fields=list(form.fields))
        messages.success(request, "Saved.")
        return redirect("space-settings", slug)
    muted = listed(Unit.objects.visible_to(user).filter(uid__in=space.muted))
    return render(request, "pages/space_settings.html", {"form": form, "space": space, "muted": muted})
