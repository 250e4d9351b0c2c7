from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.render import heading


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    parser.add_argument("--reason", help="stale, incorrect, duplicate or harmful")
    parser.add_argument("--detail", default="", help="an explanation for reviewers")
    parser.add_argument("--duplicate-of", metavar="ID", default="", help="the original of a duplicate")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        unit = client.flag(args.unit_id, args.reason, detail=args.detail, duplicate_of=args.duplicate_of)
    common.report(args, unit, f"Flagged {heading(unit.fields)}")
