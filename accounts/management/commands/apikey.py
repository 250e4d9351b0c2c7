from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.keys import DEFAULT_DAYS, MAX_DAYS, issue_key
from accounts.models import Organization, User
from accounts.people import find_organization, find_user
from cq_client.core.errors import CqError


class Command(BaseCommand):
    help = "Print a new API key. Its proposals go to the user's only organization, or with none to their own space."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--org", metavar="SLUG")
        where.add_argument("--personal", action="store_true")
        parser.add_argument("--name", dest="label", metavar="TEXT", default="Made by command", help="on the keys page")
        parser.add_argument(
            "--days", type=int, default=DEFAULT_DAYS, help=f"default {DEFAULT_DAYS}, at most {MAX_DAYS}"
        )
        parser.add_argument("--read-only", action="store_true")

    def handle(self, *, name: str, org: str | None, personal: bool, **options: Any) -> None:
        user = find_user(name)
        organization = None if personal else find_organization(org) if org else _only_organization(user)
        key = issue_key(user, organization, name=options["label"], days=options["days"], read_only=options["read_only"])
        self.stdout.write(key)


def _only_organization(user: User) -> Organization | None:
    organizations = list(Organization.objects.filter(memberships__user=user).order_by("slug"))
    if len(organizations) > 1:
        slugs = ", ".join(organization.slug for organization in organizations)
        raise CqError(f"{user} is in several organizations ({slugs}): choose with --org or --personal.")
    return organizations[0] if organizations else None
