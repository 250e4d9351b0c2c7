from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.errors import CqError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    common.add_content(parser)
    parser.add_argument("--clear-errors", action="store_true", help="drop its errors; --error alone adds one")
    common.add_format(parser)


def run(args: Namespace) -> None:
    changes = common.content(args)
    changes["errors"] = [] if args.clear_errors else None
    changes["error"] = changes["error"] or None
    if all(value is None for value in changes.values()):
        raise CqError("Nothing to change: give a field, such as --action.")
    with common.open_client(args) as client:
        unit = client.edit(args.unit_id, **changes)
    common.report(args, unit, f"Edited: {unit.id}")
