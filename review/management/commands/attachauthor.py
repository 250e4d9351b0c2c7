from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.template.defaultfilters import pluralize

from accounts.people import find_organization, find_user
from knowledge.spaces import commons, organization_space
from review.entry.importing import attach_author


class Command(BaseCommand):
    help = "Make a user the author of the units that were imported under a name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("imported_name")
        parser.add_argument("name")
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument("--org", metavar="SLUG")
        where.add_argument("--commons", action="store_true")

    def handle(self, *, imported_name: str, name: str, org: str | None, **options: Any) -> None:
        space = commons() if org is None else organization_space(find_organization(org))
        count = attach_author(space, imported_name, find_user(name))
        self.stdout.write(f"{name} is now the author of {count} unit{pluralize(count)}.")
