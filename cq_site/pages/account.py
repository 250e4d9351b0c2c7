"""The account page, with export and deletion."""

import tempfile

from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import providers
from accounts.models import User
from accounts.rates import spend_both
from accounts.views.common import member_page
from cq_client.core.errors import CqError
from cq_site.personal_data.deletion import delete_account
from cq_site.personal_data.export import write_export


@member_page("GET")
def account(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, "accounts/account.html", {"providers": providers.labels(), "next": request.path})


@member_page("POST")
def export(request: HttpRequest, user: User) -> FileResponse:
    spend_both("export", user, request)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    write_export(user, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"cq-{user}.zip")


@member_page("POST")
def delete(request: HttpRequest, user: User) -> HttpResponse:
    if request.POST.get("name", "").strip() != user.username:
        raise CqError("That is not your account's name, so nothing was deleted.")
    delete_account(user)
    logout(request)
    messages.success(request, "Your account is deleted.")
    return redirect("signin")
