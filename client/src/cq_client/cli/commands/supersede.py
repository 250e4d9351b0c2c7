from argparse import ArgumentParser, Namespace

from cq_client.cli import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="OLD_ID")
    parser.add_argument("successor_id", metavar="NEW_ID")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        unit = client.supersede(args.unit_id, args.successor_id)
    common.report(args, unit, f"Superseded: {unit.id} by {args.successor_id}")
