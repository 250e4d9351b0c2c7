import json
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from accounts.people import find_user
from cq_client.core.errors import UnknownUnitError
from review.entry.decisions import decide
from review.entry.screening import screen_due
from review.models import Nomination


class Command(BaseCommand):
    help = "The review queue and its decisions, for scripts."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="print what awaits a person, as JSON Lines")
        for action in ("approve", "reject"):
            decision = actions.add_parser(action, help=f"{action} the oldest open nomination of a unit")
            decision.add_argument("unit_id")
            decision.add_argument("--as", dest="reviewer", metavar="NAME", required=True)
            decision.add_argument("--reason", default="", help="the contributor reads it")

    def handle(self, *, action: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            screen_due()  # an embedded worker runs only while the server does
        if action == "list":
            self._list()
        else:
            self._decide(options["unit_id"], options["reviewer"], action == "approve", options["reason"])

    def _list(self) -> None:
        for nomination in (
            Nomination.objects.waiting().select_related("unit", "revision", "space").order_by("pk").iterator()
        ):
            line = {
                "unit_id": nomination.unit.uid,
                "summary": nomination.revision.content["summary"],
                "space": nomination.space.key.removeprefix("org:"),
                "findings": nomination.findings,
            }
            self.stdout.write(json.dumps(line))

    def _decide(self, unit_id: str, name: str, approved: bool, reason: str) -> None:
        reviewer = find_user(name)
        nominations = Nomination.objects.filter(unit__uid=unit_id).order_by("pk")
        nomination = nominations.open().first() or nominations.last()
        if nomination is None:
            raise UnknownUnitError(unit_id)
        self.stdout.write(f"{unit_id} {decide(reviewer, nomination, approved=approved, reason=reason)}.")
