from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "cq_site"

    def ready(self) -> None:
        from cq_site.celery import app

        app.set_default()  # for every thread that sends a task
