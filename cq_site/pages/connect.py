"""Connecting an agent."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.views.common import member_page
from cq_site.downloads import connect_lines


@member_page("GET", "HEAD")
def connect(request: HttpRequest, user: User) -> HttpResponse:
    context = {"base_url": settings.BASE_URL, "lines": connect_lines(settings.BASE_URL).items()}
    return render(request, "pages/connect.html", context)
