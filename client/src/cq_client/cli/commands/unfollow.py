from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.errors import InvalidInputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        if not (args.url.strip() and client.forget(args.url)):
            raise InvalidInputError("url", "is not followed")
    common.say(f"Forgot {args.url} and its cache. Your own units stay.")
