from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from cq_site.celery import app
from cq_site.embedded_jobs import start_beat


class Command(BaseCommand):
    help = "Run a Celery worker on REDIS_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--beat", action="store_true", help="also schedule the periodic jobs")

    def handle(self, *, beat: bool, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("REDIS_URL is not set. Without it, `cq-server serve` runs the jobs itself.")
        connection.close()
        if beat:
            start_beat()
        # One job at a time in one process: to do more, start more of these.
        app.worker_main(["--quiet", "worker", "--pool=solo", "--without-mingle", "--without-gossip"])
