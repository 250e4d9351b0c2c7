"""Keyrings for tests, made by the real gpg."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from cq_client.identity.gpg import Gpg


@contextmanager
def keyring(algorithm="ed25519", passphrase="", agent_options=""):
    """Yields a `Gpg` with one key. Its folder has a short path, since gpg keeps a socket there."""
    if not (program := shutil.which("gpg")):
        pytest.skip("needs gpg on PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "gpg-agent.conf").write_text(agent_options)
        options = ["--batch", "--homedir", folder, "--pinentry-mode", "loopback", "--passphrase", passphrase]
        making = ["--quick-generate-key", "Signer <signer@example.com>", algorithm, "sign"]
        try:
            subprocess.run([program, *options, *making], check=True, capture_output=True)
            yield Gpg(program, folder)
        finally:
            subprocess.run(["gpgconf", "--homedir", folder, "--kill", "gpg-agent"], check=True)


def sign(gpg, data):
    return gpg.sign(gpg.fingerprint(""), data, may_prompt=False)


def proof(gpg, statement):
    return gpg.public_key(gpg.fingerprint("")) + sign(gpg, statement.encode())
