import os
from argparse import ArgumentParser, Namespace

from cq_client import settings
from cq_client.cli import common
from cq_client.cli.connections import disconnect
from cq_client.identity import tokens


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", nargs="?", help="default: the team's server")


def run(args: Namespace) -> int:
    with common.open_client(args, offer_import=False) as client:
        team = client.settings.team
        url = settings.normalise_url(args.url or (team.url if team else ""))
        saved = settings.Server(url, settings.saved_key(url))
        was_known, is_revoked = disconnect(client, url)
    common.say(f"Logged out of {url}, and dropped its cache. Your own units stay." if was_known else "Not logged in.")
    if saved.key and not tokens.is_login(saved):
        common.say(f"Its API key may be in use elsewhere, so it stays valid. Revoke it at {url}/keys/")
    if os.environ.get("CQ_API_KEY"):
        common.warn(["CQ_API_KEY is still set"])
    return 0 if is_revoked else 1
