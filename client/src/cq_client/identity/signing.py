"""Which key signs the units for each server."""

import sys

from cq_client.core.types import Content
from cq_client.core.units import canonical_json
from cq_client.identity import files
from cq_client.identity.gpg import Gpg, GpgError


def switch_on(home: str, url: str, gpg: Gpg, fingerprint: str) -> None:
    files.write(files.path_for(home, "signing", url), {"fingerprint": fingerprint, **gpg._asdict()})


def switch_off(home: str, url: str) -> None:
    files.path_for(home, "signing", url).unlink(missing_ok=True)


def signature_of(home: str, url: str, content: Content, *, may_prompt: bool) -> str | None:
    """Empty where the user does not sign; None if gpg cannot sign now."""
    chosen = files.read(files.path_for(home, "signing", url), "fingerprint", *Gpg._fields)
    if chosen is None:
        return ""
    fingerprint = chosen.pop("fingerprint")
    try:
        return Gpg(**chosen).sign(fingerprint, canonical_json(content), may_prompt=may_prompt)
    except GpgError as error:
        if may_prompt:  # someone is there to read it
            print(f"warning: {error}", file=sys.stderr)
        return None
