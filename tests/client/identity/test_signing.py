"""When the client signs, holds a unit back, or sends it unsigned."""

import pytest

from cq_client.core.intake import prepare
from cq_client.core.units import canonical_json
from cq_client.identity import signing
from cq_client.identity.gpg import GpgError
from cq_client.settings import Server
from cq_client.sync.credentials import signature_for
from tests.support.signers import keyring

SERVER = Server("https://cq.example.com", "key")
CONTENT = prepare({"summary": "Größe", "detail": "失败", "action": "Fix it.", "domains": ["x"]}).content


def test_without_a_key_a_unit_waits_only_where_signatures_are_required(tmp_path):
    assert signature_for(str(tmp_path), SERVER, CONTENT, required=False, may_prompt=True) == ""
    assert signature_for(str(tmp_path), SERVER, CONTENT, required=True, may_prompt=True) is None


def test_a_passphrase_is_asked_only_where_someone_can_answer(tmp_path):
    asked, pinentry = tmp_path / "asked", tmp_path / "pinentry"
    pinentry.write_text(
        f"#!/bin/sh\necho OK\nwhile read -r line; do\n"
        f"  case $line in GETPIN) touch '{asked}'; echo D sesame;; BYE) echo OK; exit;; esac; echo OK\ndone\n"
    )
    pinentry.chmod(0o700)
    with keyring(passphrase="sesame", agent_options=f"pinentry-program {pinentry}\ns2k-count 65536\n") as gpg:
        fingerprint = gpg.fingerprint("signer@example.com")
        signing.switch_on(str(tmp_path), SERVER.url, gpg, fingerprint)

        def signature(server=SERVER, may_prompt=False):
            return signature_for(str(tmp_path), server, CONTENT, required=False, may_prompt=may_prompt)

        assert (signature(), asked.exists()) == (None, False)
        assert signature(Server("https://other.example.com")) == ""
        armored, public_key = signature(may_prompt=True), gpg.public_key(fingerprint)
        assert asked.exists()
        assert signature()  # gpg's agent remembers the passphrase for a while
        assert gpg.signed_by(public_key, canonical_json(CONTENT), armored) == fingerprint
        assert gpg.signed_by(public_key, canonical_json(CONTENT) + b" ", armored) == ""
        with pytest.raises(GpgError):
            gpg.fingerprint("--version")
