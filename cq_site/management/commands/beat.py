import signal
import sys
from typing import Any

from django.core.management.base import BaseCommand

from cq_site import jobs


class Command(BaseCommand):
    help = "Schedule the periodic jobs on REDIS_URL. One is enough, and more do no harm."

    def handle(self, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # a container's first process has no default for it
        jobs.run_beat()
