from importlib import import_module

from django.contrib.admin.apps import SimpleAdminConfig


class ReviewAdminConfig(SimpleAdminConfig):
    """Finds no admin classes by itself: those of other packages know nothing of who may see which space."""

    default_site = "review.admin.site.ReviewSite"

    def ready(self) -> None:
        super().ready()
        import_module("accounts.admin")
