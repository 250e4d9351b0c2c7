"""The admin site. Each of review's views works within one space that the user reviews."""

from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path, reverse


class ReviewSite(AdminSite):
    site_header = site_title = "cq review"

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from review.admin import lists, nomination, people, space, unit  # models are not loaded when this module is

        views = {
            "queue": ("", lists.queue),
            "cases": ("cases/<str:kind>/", lists.cases),
            "decided": ("decided/", lists.decided),
            "trail": ("trail/", lists.trail),
            "nomination": ("nominations/<int:pk>/", nomination.examine),
            "edit": ("nominations/<int:pk>/edit/", nomination.edit),
            "unit": ("units/<str:uid>/", unit.manage),
            "people": ("people/", people.find),
            "person": ("people/<int:pk>/", people.person),
            "settings": ("settings/", space.configure),
        }
        own = [
            path(f"spaces/<str:key>/{route}", self.admin_view(view), name=name) for name, (route, view) in views.items()
        ]
        # Nobody has a password.
        stock = [url for url in super().get_urls() if not str(url.pattern).startswith("password_change")]
        return [*own, *stock]

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        from review.admin.lists import first_queue

        return first_queue(request)

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("Only reviewers may enter the admin.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"), reverse("signin"))
