from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.links import issue_link
from accounts.people import find_user


class Command(BaseCommand):
    help = "Print a one-time sign-in link, valid for a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        self.stdout.write(issue_link(find_user(name)))
