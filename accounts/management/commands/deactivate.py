from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.models import User
from accounts.people import deactivate, reactivate
from cq_client.core.errors import CqError


class Command(BaseCommand):
    help = "Lock a user out, and revoke all their sessions, logins and keys."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--undo", action="store_true", help="let them sign in again; nothing revoked comes back")

    def handle(self, *, name: str, undo: bool, **options: Any) -> None:
        user = User.objects.filter(username__iexact=name).first()
        if user is None:
            raise CqError(f"No user is named {name!r}.")
        (reactivate if undo else deactivate)(user)
        self.stdout.write(f"{user} may sign in again." if undo else f"{user} is deactivated.")
