"""The account page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import providers
from accounts.models import User
from accounts.views.common import member_page


@member_page("GET")
def account(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, "accounts/account.html", {"providers": providers.labels(), "next": request.path})
