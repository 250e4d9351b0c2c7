import sys
import time
from argparse import ArgumentParser, Namespace

from cq_client import settings
from cq_client.cli import common
from cq_client.core.errors import CqError
from cq_client.identity import remote, signing
from cq_client.identity.gpg import Gpg

_WAIT_SECONDS = 600
_POLL_SECONDS = 2


def add_arguments(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("key", metavar="KEY", nargs="?", help="a fingerprint or email address; default: your only key")
    choice.add_argument("--off", action="store_true", help="stop signing")


def run(args: Namespace) -> None:
    loaded = settings.load(addr=args.addr, api_key=args.api_key)
    server = loaded.require_team()
    if args.off:
        signing.switch_off(loaded.home, server.url)
        common.say(f"Units for {server.url} are no longer signed.")
        return
    gpg = Gpg.find()
    fingerprint = gpg.fingerprint(args.key or "")
    _register(loaded.home, server, gpg, fingerprint)
    signing.switch_on(loaded.home, server.url, gpg, fingerprint)
    common.say(f"Units for {server.url} are signed with {fingerprint}.")


def _register(home: str, server: settings.Server, gpg: Gpg, fingerprint: str) -> None:
    """The user does it in a browser, because an agent's credential must not be able to add a key."""
    deadline, shown = time.monotonic() + _WAIT_SECONDS, False
    while time.monotonic() < deadline:
        own = remote.ask(home, server, "/api/v1/signing-keys", statement=str, fingerprints=list)
        if fingerprint in own["fingerprints"]:
            return
        if not shown:
            statement = own["statement"]
            if not (statement.startswith("I sign cq units as ") and statement.isprintable()):
                raise CqError(f"{server.url} asks to have something else signed than cq's statement.")
            print(gpg.public_key(fingerprint) + gpg.sign(fingerprint, statement.encode(), may_prompt=True), flush=True)
            print(f"Paste both blocks at {server.url}/keys/#signing. Waiting for that…", file=sys.stderr)
            shown = True
        time.sleep(_POLL_SECONDS)
    raise CqError("The key is not registered yet. Run `cq sign` again.")
