from argparse import ArgumentParser, Namespace

from cq_client.cli import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        unit = client.withdraw(args.unit_id)
    common.report(args, unit, f"Withdrawn: {unit.id}")
