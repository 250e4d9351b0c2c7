from argparse import ArgumentParser, Namespace
from contextlib import closing
from urllib.parse import quote

from cq_client import settings
from cq_client.cli import common
from cq_client.core.errors import CqError
from cq_client.core.render import one_line
from cq_client.core.types import Signature
from cq_client.core.units import canonical_json
from cq_client.identity import remote
from cq_client.identity.gpg import Gpg
from cq_client.store import units
from cq_client.store.database import Store


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_id", metavar="ID")
    common.add_format(parser)


def run(args: Namespace) -> None:
    """Checks the text that agents get from this machine's cache. Only the key comes from the server."""
    with common.open_client(args) as client:
        (found,) = client.query(unit_id=args.unit_id)
        loaded = client.settings
        if _published(loaded, found.id) is None:  # the user's own unit may have been approved since the last sync
            client.sync(patience=0)
            (found,) = client.query(unit_id=found.id)
    if not (published := _published(loaded, found.id)):
        raise CqError(f"{found.id} is not published on a server, so it has no signature to check.")
    server, signature = published
    if not signature:
        raise CqError(f"{found.id} is not signed.")
    fingerprint = signature["fingerprint"]
    path = f"/api/v1/signing-keys/{quote(fingerprint, safe='')}"
    key = remote.ask(loaded.home, server, path, signer=str, armored=str, revoked=bool)
    if key["revoked"]:
        raise CqError(f"{found.id} was signed with the key {fingerprint}, which is revoked.")
    signed_by = Gpg.find().signed_by(key["armored"], canonical_json(found.fields), signature["armored"])
    if not signed_by or (signed_by, key["signer"]) != (fingerprint, signature["signer"]):
        raise CqError(f"Bad signature: {found.id} is not the text that {one_line(signature['signer'])} signed.")
    if args.format == "json":
        common.print_json({"id": found.id, "signer": key["signer"], "fingerprint": fingerprint})
    else:
        common.say(f"Good signature on {found.id} by {one_line(key['signer'])}, with the key {fingerprint}.")


def _published(loaded: settings.Settings, unit_id: str) -> tuple[settings.Server, Signature | None] | None:
    with closing(Store(loaded.home)) as store:
        for server in loaded.servers:
            if row := units.cached(store, server.url, unit_id):
                return server, row.unit["signature"]
    return None
