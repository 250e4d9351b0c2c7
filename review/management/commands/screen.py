"""`cq-server screen FILE`: the commons' guardrails over a JSON Lines file."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from cq_client.core.errors import CqError
from review.guardrails.lines import screen_line


class Command(BaseCommand):
    help = "Run the commons' guardrails on JSON Lines units, and print a verdict and findings for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="one unit a line, flat or in upstream's shape")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with open(options["file"], encoding="utf-8-sig", errors="surrogateescape") as lines:
                for line in filter(str.strip, lines):
                    screening = screen_line(line)
                    self.stdout.write(json.dumps({"verdict": screening.verdict, "findings": screening.findings}))
        except OSError as error:
            raise CqError(f"{options['file']}: {error.strerror}") from None
