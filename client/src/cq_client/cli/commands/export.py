from argparse import ArgumentParser, Namespace

from cq_client.cli import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--local", action="store_true", help="this machine's own units, without the cached ones")
    parser.add_argument("--format", choices=("json",), default="json", help="always JSON Lines")


def run(args: Namespace) -> None:
    with common.open_client(args) as client:
        for unit in client.export(local=args.local):
            common.print_json(unit.to_dict(), indent=None)
