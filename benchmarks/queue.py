"""How fast the review queue opens, with few nominations waiting and with many."""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

import django

from benchmarks.corpus import corpus_file
from benchmarks.timing import figure, interleave


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[100, 100_000])
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database; SQLite by default")
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="cq_site.settings",
            CQ_DATA_DIR=folder,
            DATABASE_URL=options.database_url,
            REDIS_URL="",
        )
        django.setup()
        _measure(Path(folder), options.sizes)


def _measure(folder: Path, sizes: list[int]) -> None:
    from django.db import connection
    from django.test import Client

    from accounts.people import add_user, ensure_organization
    from cq_client.core.importing import read_units
    from cq_site.migrating import migrate
    from knowledge.spaces import organization_space
    from review.entry.importing import import_units

    def open_page(client: Client, address: str, _: int) -> None:
        assert client.get(address).status_code == 200

    migrate()
    pages: dict[str, dict[str, partial[None]]] = {"queue": {}, "nomination": {}}
    for size in sizes:
        client, space = Client(SERVER_NAME="localhost"), organization_space(ensure_organization(f"team{size}"))
        client.force_login(add_user(f"reviewer{size}", f"team{size}", "reviewer"))
        import_units(space, read_units(corpus_file(folder, size, seed=size)), approve=False)
        space.nominations.update(state="waiting")  # screening has a benchmark of its own
        address = f"/admin/spaces/{space.key}/nominations/{space.nominations.order_by('pk')[size // 2].pk}/"
        pages["queue"][str(size)] = partial(open_page, client, "/admin/")
        pages["nomination"][str(size)] = partial(open_page, client, address)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would within a minute
    print(f"| page (median) | {sizes[0]:,} waiting | {sizes[1]:,} waiting | ratio |\n|---|--:|--:|--:|")
    for name, calls in pages.items():
        few, many = (timing.median for timing in interleave(calls, 40).values())
        print(f"| {name} | {figure(few)} ms | {figure(many)} ms | {many / few:.2f}x |")
