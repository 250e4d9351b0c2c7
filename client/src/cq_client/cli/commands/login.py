import os
from argparse import ArgumentParser, Namespace

from cq_client import settings
from cq_client.cli import common
from cq_client.cli.commands.sync import sync_and_report
from cq_client.cli.connections import connect
from cq_client.core.errors import InvalidInputError
from cq_client.home import home_folder
from cq_client.identity import device, remote


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", nargs="?", help="default: the team's server")
    parser.add_argument("--api-key", metavar="KEY", help="store this key, and ask nothing (CQ_API_KEY); - reads stdin")
    parser.add_argument("--follow", action="store_true", help="only read its commons; the team's server stays")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.set_defaults(format="text")


def run(args: Namespace) -> None:
    home, team = home_folder(), settings.load(addr=args.addr).team
    if not (url := settings.normalise_url(args.url or (team.url if team else ""))):
        raise InvalidInputError("url", "give the server's address, as its connect page shows it")
    configured = settings.normalise_url(os.environ.get("CQ_ADDR", ""))
    # CQ_API_KEY belongs to the server of CQ_ADDR, and is sent to no other.
    inherited = os.environ.get("CQ_API_KEY", "") if configured in ("", url) and not args.follow else ""
    if key := common.text_or_stdin(args.api_key, "api_key").strip() or inherited.strip():
        server = settings.load(addr=url, api_key=key).server_at(url)
        remote.ask(home, server, "/api/v1/knowledge/stats", total_count=int)
    else:
        server = device.log_in(home, url, open_browser=not args.no_browser)
    with connect(args, server, team=not args.follow) as client:
        common.say(f"Connected to {url}.")
        if configured not in ("", url) and not args.follow:
            common.warn([f"CQ_ADDR is set to {configured}, and outranks this login wherever it is set"])
        sync_and_report(args, client)
