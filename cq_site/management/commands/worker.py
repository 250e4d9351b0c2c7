from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from cq_site import jobs


class Command(BaseCommand):
    help = "Run a Celery worker on REDIS_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--beat", action="store_true", help="also schedule the periodic jobs")

    def handle(self, *, beat: bool, **options: Any) -> None:
        jobs.run_worker(with_beat=beat)
