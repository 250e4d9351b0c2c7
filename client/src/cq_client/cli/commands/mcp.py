from argparse import ArgumentParser, Namespace

from cq_client import settings
from cq_client.mcp_server import serve


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the global options."""


def run(args: Namespace) -> None:
    serve(lambda: settings.load(addr=args.addr, api_key=args.api_key, timeout=args.timeout))
