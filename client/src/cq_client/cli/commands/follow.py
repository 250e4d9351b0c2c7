from argparse import ArgumentParser, Namespace

from cq_client import settings
from cq_client.cli import common
from cq_client.cli.commands.sync import sync_and_report
from cq_client.cli.connections import connect
from cq_client.core.errors import InvalidInputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--api-key", metavar="KEY", help="a key that this server issued; - reads stdin")
    parser.add_argument("--team", action="store_true", help="make it the team's server, where proposals go")
    common.add_format(parser)


def run(args: Namespace) -> None:
    if not (url := settings.normalise_url(args.url)):
        raise InvalidInputError("url", "must not be empty")
    key = common.text_or_stdin(args.api_key, "api_key") or settings.saved_key(url)
    with connect(args, settings.Server(url, key), team=args.team) as client:
        if args.format == "text":
            common.say(f"Following {url}. To undo: cq unfollow {url}")
        sync_and_report(args, client)
