from argparse import ArgumentParser, Namespace

from cq_client import settings
from cq_client.cli import common
from cq_client.cli.connections import disconnect
from cq_client.core.errors import InvalidInputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")


def run(args: Namespace) -> int:
    with common.open_client(args) as client:
        was_known, is_revoked = disconnect(client, settings.normalise_url(args.url))
    if not was_known:
        raise InvalidInputError("url", "is not followed")
    common.say(f"Forgot {args.url} and its cache. Your own units stay.")
    return 0 if is_revoked else 1
