"""Connecting an agent."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from cq_site.downloads import connect_lines
from cq_site.pages.visitors import member_page


@require_safe
@member_page
def connect(request: HttpRequest, user: User) -> HttpResponse:
    context = {"base_url": settings.BASE_URL, "lines": connect_lines(settings.BASE_URL).items()}
    return render(request, "pages/connect.html", context)
