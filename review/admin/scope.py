"""The one door to review's admin views, and the frame around them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from cq_client.core.errors import CqError
from knowledge.models import Space
from knowledge.spaces import spaces_of
from review.models import Case
from review.roles import is_admin

PAGE_SIZE = 50
COUNTED = 99  # counting further would make a long queue slower to open


@dataclass(frozen=True)
class Visit:
    """A reviewer's request within one of their spaces."""

    request: HttpRequest
    user: User
    space: Space

    def render(self, template: str, **context: Any) -> HttpResponse:
        cases = self.space.cases.filter(is_open=True)
        frame = {
            "space": self.space,
            "spaces": [(space, capped_count(space.nominations.waiting())) for space in reviewed_spaces(self.user)],
            "case_kinds": [(kind, capped_count(cases.filter(kind=kind))) for kind in Case.Kind],
            "is_admin": is_admin(self.user, self.space),
        }
        return render(self.request, f"admin/review/{template}.html", frame | context)

    def done(self, news: str, view: str, *arguments: object) -> HttpResponse:
        messages.success(self.request, news)
        return redirect(f"admin:{view}", self.space.key, *arguments)

    def given(self, name: str) -> str:
        return self.request.POST.get(name, "").strip()

    def page(self, rows: QuerySet[Any], *, newest_first: bool = False) -> dict[str, Any]:
        """The rows past `?after=`, which costs the same at any depth."""
        if after := numbers(self.request.GET.getlist("after")):
            rows = rows.filter(pk__lt=after[0]) if newest_first else rows.filter(pk__gt=after[0])
        found = list(rows.order_by("-pk" if newest_first else "pk")[: PAGE_SIZE + 1])
        return {"rows": found[:PAGE_SIZE], "after": found[-2].pk if len(found) > PAGE_SIZE else None}


def scoped(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Calls `view(visit, ...)`. A space that the user does not review looks like one that does not exist."""

    @wraps(view)
    def within_space(request: HttpRequest, key: str, **arguments: Any) -> HttpResponse:
        assert isinstance(request.user, User)
        if not all(str(part).isprintable() for part in (key, *arguments.values())):
            raise Http404
        reviewed = Space.objects.reviewed_by(request.user)
        if not (space := reviewed.filter(key=key).first()):
            spaces_of(request.user)  # makes the rows of those that hold nothing yet
            space = get_object_or_404(reviewed, key=key)
        if space.is_commons and request.user.banned_at:
            raise PermissionDenied("This account is banned from the commons.")
        try:
            return view(Visit(request, request.user, space), **arguments)
        except CqError as error:
            messages.error(request, str(error))
            return redirect(request.path)

    return within_space


def reviewed_spaces(user: User) -> list[Space]:
    return sorted(Space.objects.reviewed_by(user), key=lambda space: (space.is_commons, space.key))


def capped_count(rows: QuerySet[Any]) -> str:
    count = rows[: COUNTED + 1].count()
    return f"{COUNTED}+" if count > COUNTED else str(count or "")


def numbers(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 19]
