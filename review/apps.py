from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        from review.audit import protect_trail

        # After every migration, because SQLite drops a table's triggers when Django rebuilds it.
        post_migrate.connect(protect_trail, sender=self)
