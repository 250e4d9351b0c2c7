from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core import limits, render
from cq_client.core.errors import InvalidInputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT", help="error output or a question; - reads stdin")
    common.add_tags(parser)
    parser.add_argument("--limit", type=int, default=limits.DEFAULT_RESULTS, help=f"at most {limits.RESULTS}")
    common.add_format(parser)


def run(args: Namespace) -> None:
    if not (args.text or args.domains):
        raise InvalidInputError("text", "give some, or - to read stdin, or at least one --domain")
    text = common.text_or_stdin(" ".join(args.text), "text")
    with common.open_client(args) as client:
        found = client.query(text=text, limit=args.limit, **common.tags(args))
    common.warn(found.warnings)
    if args.format == "json":
        common.print_json([unit.to_dict() for unit in found])
    elif found:
        common.say("\n\n".join([render.DATA_NOTICE, *(render.render_advice(unit.fields, unit.why) for unit in found)]))
    else:
        common.say(render.NOTHING_FOUND)
