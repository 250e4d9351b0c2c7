from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.render import heading


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    common.add_error(parser, "output of the failure that it cured, to find it by next time")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        unit = client.confirm(args.unit_id, error=common.text_or_stdin(args.error, "error"))
    common.report(args, unit, f"Confirmed {heading(unit.fields)}")
