from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.render import render_advice


def add_arguments(parser: ArgumentParser) -> None:
    common.add_content(parser)
    parser.add_argument("--local", action="store_true", help="keep it on this machine")
    parser.add_argument("--force", action="store_true", help="store it although a unit says the same in other words")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        unit = client.propose(**common.content(args), local=args.local, force=args.force)
    if unit.repeat:
        unit.notes = ["Already known, so nothing was stored.", *unit.notes]
    common.report(args, unit, render_advice(unit.fields) if unit.repeat else f"Proposed: {unit.id}")
