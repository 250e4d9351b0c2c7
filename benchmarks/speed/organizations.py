"""Fills the server's database with organizations, going on from where an earlier run stopped, and prints their keys.

It runs as a process of its own, because Django reads DATABASE_URL once.
"""

import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

import cq_site  # noqa: F401 - names the settings module
from benchmarks.corpus import corpus_file


def fill(organizations: int, units_each: int) -> None:
    from cq_site.migrating import migrate
    from knowledge.models import Unit

    migrate()
    slugs = [f"team{number}" for number in range(organizations)]
    missing = [slug for slug in slugs if not Unit.objects.filter(space__organization__slug=slug).exists()]
    for slug in missing:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            call_command("adduser", f"{slug}-member", "--org", slug)
            call_command("import", corpus_file(Path(folder), units_each, slugs.index(slug)), "--org", slug, "--approve")
    if missing:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # what autovacuum would otherwise do while queries are timed
    for slug in slugs:
        call_command("apikey", f"{slug}-member")


if __name__ == "__main__":
    django.setup()
    fill(*map(int, sys.argv[1:]))
