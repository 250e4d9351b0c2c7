from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction

from accounts.people import ensure_organization
from cq_client.core.importing import read_units
from cq_client.core.render import printable
from knowledge.spaces import commons, organization_space
from review.entry.importing import import_units
from review.entry.screening import screen_due


class Command(BaseCommand):
    help = "Import JSON Lines, or an upstream server database, into an organization or the commons."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument("--org", metavar="SLUG", help="created if it is new")
        where.add_argument("--commons", action="store_true")
        parser.add_argument("--approve", action="store_true", help="publish on your own decision, with no review")

    def handle(self, *, file: Path, org: str | None, approve: bool, **options: Any) -> None:
        with transaction.atomic():
            space = commons() if org is None else organization_space(ensure_organization(org))
            report = import_units(space, read_units(file), approve=approve)
        if not settings.REDIS_URL:
            screen_due()  # an embedded worker runs only while the server does
        states = ", ".join(f"{count} {state}" for state, count in sorted(report.states.items())) or "nothing new"
        self.stdout.write(f"Imported into {space}: {states}; {report.known} there already.")
        for unit_id, problem in report.over_limits.items():
            self.stdout.write(f"Held for a reviewer to edit: {unit_id} ({printable(problem)})")
