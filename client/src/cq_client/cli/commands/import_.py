from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from cq_client.cli import common
from cq_client.core.errors import InvalidInputError
from cq_client.upstream_db import find_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="- reads stdin; default: upstream's local.db")
    common.add_format(parser)


def run(args: Namespace) -> None:
    if not (path := args.file or find_database()):
        raise InvalidInputError("file", "is required, since no upstream local.db was found")
    with common.open_client(args, offer_import=False) as client:
        report = client.import_file(path)
    common.warn(
        f"{unit_id} is kept, but cannot be shared as it is: {why}" for unit_id, why in report.over_limits.items()
    )
    if args.format == "json":
        common.print_json(asdict(report))
    else:
        common.say(f"Imported {report.imported} unit(s); {report.unchanged} were here already.")
