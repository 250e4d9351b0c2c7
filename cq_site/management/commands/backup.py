import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.models import User
from cq_client.core.errors import CqError
from cq_site.backup.writing import write_backup
from knowledge.models import Unit


class Command(BaseCommand):
    help = "Write the whole database to a file that `restore` reads. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a new file, or - for standard output")

    def handle(self, *, file: str, **options: Any) -> None:
        if not (User.objects.exists() or Unit.objects.exists()):
            self.stderr.write("Warning: this database is empty. Are CQ_DATA_DIR and DATABASE_URL the server's?")
        if file == "-" and sys.stdout.isatty():
            raise CqError("A terminal would garble the backup. Redirect the output; in Docker, add -T.")
        try:
            rows = write_backup(sys.stdout.buffer) if file == "-" else _write_file(Path(file))
        except OSError as error:
            raise CqError(f"Cannot write {file}: {error.strerror}.") from None
        print(f"Backed up {rows} rows.", file=sys.stderr)


def _write_file(path: Path) -> int:
    """It gets its name once it is whole, and only its owner can read it."""
    if path.exists():
        raise CqError(f"{path} exists, and is untouched. Choose a new name.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        partial = Path(folder, "partial")
        partial.touch(mode=0o600)
        with partial.open("wb") as target:
            rows = write_backup(target)
            target.flush()
            os.fsync(target)
        partial.replace(path)
    return rows
