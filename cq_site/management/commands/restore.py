import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from cq_client.core.errors import CqError
from cq_site.backup.restoring import restore_backup


class Command(BaseCommand):
    help = "Fill a new database, embedded or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a file written by `backup`, or - for standard input")

    def handle(self, *, file: str, **options: Any) -> None:
        try:
            with sys.stdin.buffer if file == "-" else open(file, "rb") as source:
                restored = restore_backup(source)
        except OSError as error:
            raise CqError(f"Cannot read {file}: {error.strerror}.") from None
        self.stdout.write(f"Restored {restored.rows} rows, as of {restored.made}.")
        if not restored.has_same_secret_key:
            self.stdout.write(
                "The secret key is not the old server's. API keys work; browsers and `cq login` must sign in again, "
                "unless you set CQ_SECRET_KEY to the old key (the file secret-key in its data folder)."
            )
