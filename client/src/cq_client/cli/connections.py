"""What `login`, `follow` and their opposites share. A login that is replaced or dropped is revoked."""

from argparse import Namespace

from cq_client import settings
from cq_client.api import Client
from cq_client.cli import common
from cq_client.core.errors import CqError
from cq_client.home import home_folder
from cq_client.identity import signing, tokens
from cq_client.settings import Server


def connect(args: Namespace, server: Server, *, team: bool) -> Client:
    """Save a server and its key. The client that is returned uses them, whatever the environment says."""
    earlier = settings.saved_servers()
    settings.save_server(*server, team=team)
    for replaced in set(earlier) - set(settings.saved_servers()):
        _end_if_login(replaced)
    if team:
        return Client(server.url, api_key=server.key, timeout=args.timeout)
    return Client(timeout=args.timeout)


def disconnect(client: Client, url: str) -> tuple[bool, bool]:
    """Whether anything was known of the server, and whether no login stays valid there."""
    is_revoked = _end_if_login(Server(url, settings.saved_key(url)))
    signing.switch_off(client.settings.home, url)
    return bool(url) and client.forget(url), is_revoked


def _end_if_login(server: Server) -> bool:
    """False if the server could not be told."""
    try:
        if tokens.is_login(server):
            tokens.end_login(home_folder(), server)
    except CqError as error:
        common.warn([f"{error}; revoke this machine's login at {server.url}/keys/"])
        return False
    return True
