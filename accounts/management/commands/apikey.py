from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.keys import issue_key
from accounts.models import Organization, User
from accounts.people import find_organization, find_user


class Command(BaseCommand):
    help = "Print a new API key. Its proposals go to the user's only organization, or with none to their own space."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--org", metavar="SLUG")
        where.add_argument("--personal", action="store_true")

    def handle(self, *, name: str, org: str | None, personal: bool, **options: Any) -> None:
        user = find_user(name)
        organization = None if personal else find_organization(org) if org else _only_organization(user)
        self.stdout.write(issue_key(user, organization, name="Made by command"))


def _only_organization(user: User) -> Organization | None:
    organizations = list(Organization.objects.filter(memberships__user=user).order_by("slug"))
    if len(organizations) > 1:
        slugs = ", ".join(organization.slug for organization in organizations)
        raise CommandError(f"{user} is in several organizations ({slugs}): choose with --org or --personal.")
    return organizations[0] if organizations else None
