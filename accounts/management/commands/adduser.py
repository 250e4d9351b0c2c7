from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from accounts.models import Role
from accounts.people import add_user


class Command(BaseCommand):
    help = "Add a user, or change their role. Creates the organization if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--org", metavar="SLUG", help="without it, the role is in the commons")
        parser.add_argument("--role", choices=Role.values, help="default for a newcomer: member")

    def handle(self, *, name: str, org: str | None, role: str | None, **options: Any) -> None:
        started = timezone.now()
        user = add_user(name, org, role)
        role = user.memberships.get(organization__slug=org.lower()).role if org else user.commons_role
        self.stdout.write(f"{user} has the role {role} in {org or 'the commons'}.")
        if user.date_joined < started:  # anyone may have signed up under the name first
            known = f": {user.email or 'no email'}, from {user.identity.issuer}" if hasattr(user, "identity") else ""
            self.stdout.write(f"This account was there already, since {user.date_joined:%d %b %Y}{known}.")
        if not user.is_active:
            self.stdout.write(f"The account is deactivated; `cq-server deactivate {user} --undo` lets it in again.")
