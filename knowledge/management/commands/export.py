from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.people import find_organization, find_user
from cq_client.core.errors import CqError
from knowledge.documents import export_lines
from knowledge.models import Space, Unit
from knowledge.spaces import commons, organization_space, personal_space


class Command(BaseCommand):
    help = "Print a space's live units as JSON Lines, which `import` reads back."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--org", metavar="SLUG")
        which.add_argument("--commons", action="store_true")
        which.add_argument("--user", metavar="NAME", help="that user's personal space")

    def handle(self, **options: Any) -> None:
        live = Unit.objects.filter(space=_chosen_space(options), state=Unit.State.LIVE)
        self.stdout.writelines(export_lines(live, whole=True))


def _chosen_space(options: dict[str, Any]) -> Space:
    if options["org"]:
        return organization_space(find_organization(options["org"]))
    if options["user"]:
        return personal_space(find_user(options["user"]))
    in_use = list(Space.objects.filter(owner=None, counter__gt=0).order_by("key"))
    if options["commons"] or not in_use:
        return commons()
    if len(in_use) > 1:
        raise CqError(f"Several spaces hold units ({', '.join(map(str, in_use))}): choose --org or --commons.")
    return in_use[0]
