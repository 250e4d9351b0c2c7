import difflib
from argparse import ArgumentParser, Namespace
from itertools import pairwise

from cq_client.cli import common
from cq_client.core.errors import ConflictError
from cq_client.core.render import render_whole


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    parser.add_argument("--history", action="store_true", help="also what each edit on this machine changed")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        revisions = client.history(args.unit_id)
        try:
            client.query(unit_id=args.unit_id)
        except ConflictError as out_of_use:
            common.warn([str(out_of_use).removeprefix("unit_id: ")])
    if args.format == "json":
        common.print_json([unit.to_dict() for unit in revisions] if args.history else revisions[-1].to_dict())
        return
    common.say(render_whole(revisions[-1].fields))
    for before, after in pairwise(revisions if args.history else []):
        old, new = (render_whole(unit.fields).splitlines()[1:] for unit in (before, after))
        changes = difflib.unified_diff(old, new, f"version {before.version}", f"version {after.version}", lineterm="")
        common.say("\n".join(["", *changes]))
