import json
import sys
from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.errors import CqError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    parser.add_argument(
        "--to", metavar="URL", default="", help="default: the commons followed with a key, else the team's"
    )
    parser.add_argument("--dry-run", action="store_true", help="only show what would become public")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        plan = client.plan_nomination(args.unit_id, to=args.to)
        public = {name: value for name, value in plan.content.items() if value}
        asks = sys.stdin.isatty() and not (args.yes or args.dry_run)
        if args.format == "text" or asks:
            shown = "\n".join(f"  {name}: {_visible(value)}" for name, value in public.items())
            intro = f"If approved, exactly this becomes public in the commons of {plan.server.url}:"
            print(intro, shown, sep="\n", file=sys.stdout if args.format == "text" else sys.stderr, flush=True)
        if asks and not _agrees():
            raise CqError("Nothing was nominated.")
        notes = [] if args.dry_run else list(client.nominate(plan).notes)
    if args.format == "json":
        common.print_json({"id": plan.unit_id, "server": plan.server.url, "public": public, "notes": notes})
    elif not args.dry_run:
        common.say("\n".join([f"Nominated: {plan.unit_id}", *notes]))


def _visible(value: object) -> str:
    """As JSON with hidden characters spelled out: nothing may go public unseen."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _agrees() -> bool:
    print("Nominate it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
