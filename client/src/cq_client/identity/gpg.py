"""The user's own gpg. The client never sees a secret key."""

import os
import shutil
import subprocess
import sys
import tempfile
from typing import NamedTuple, Self

from cq_client.core.errors import CqError
from cq_client.core.render import one_line

_UNATTENDED_SECONDS = 5  # a hardware key may wait for a touch


class GpgError(CqError):
    pass


class Gpg(NamedTuple):
    """Saved whole with the signing key, since an editor often lacks the shell's PATH and GNUPGHOME."""

    program: str
    folder: str  # "" for gpg's default

    @classmethod
    def find(cls) -> Self:
        if not (program := shutil.which("gpg")):
            raise GpgError("gpg is not on PATH: install GnuPG")
        folder = os.environ.get("GNUPGHOME", "")
        return cls(os.path.abspath(program), folder and os.path.abspath(folder))

    def fingerprint(self, name: str) -> str:
        """Of the one usable secret key that the name selects; with no name, of the only one."""
        listing = self._run("--with-colons", "--list-secret-keys", "--", *filter(None, [name])).splitlines()
        rows = [line.split(":") for line in listing]
        usable = [rows[at + 1][9] for at, row in enumerate(rows) if row[0] == "sec" and "S" in row[11]]
        if len(usable) != 1:
            choice = f"name one of {', '.join(usable)}" if usable else "make one with `gpg --generate-key`"
            raise GpgError(f"gpg has {len(usable) or 'no'} keys that can sign: {choice}")
        return usable[0]

    def public_key(self, fingerprint: str) -> str:
        return self._run("--armor", "--export-options", "export-minimal,no-export-attributes", "--export", fingerprint)

    def sign(self, fingerprint: str, data: bytes, *, may_prompt: bool) -> str:
        silent = () if may_prompt else ("--no-tty", "--pinentry-mode", "error")
        options = (*silent, "--armor", "--local-user", fingerprint, "--output", "-", "--detach-sign")
        return self._run(*options, data=data, seconds=None if may_prompt else _UNATTENDED_SECONDS)

    def signed_by(self, public_key: str, data: bytes, signature: str) -> str:
        """The fingerprint of the primary key if the signature is good, else "". The user's keyring is not touched."""
        with tempfile.TemporaryDirectory() as folder:
            alone, path = self._replace(folder=folder), os.path.join(folder, "signature")
            with open(path, "wb") as file:
                file.write(signature.encode())
            try:
                alone._run("--no-autostart", "--import", data=public_key.encode())
                status = alone._run("--no-autostart", "--status-fd", "1", "--verify", path, "-", data=data)
            except GpgError:
                return ""
        said = {words[1]: words[-1] for words in map(str.split, status.splitlines()) if len(words) > 1}
        # A key that has expired since was valid when the server took the unit.
        return said.get("VALIDSIG", "") if said.keys() & {"GOODSIG", "EXPKEYSIG"} else ""

    def _run(self, *arguments: str, data: bytes = b"", seconds: float | None = None) -> str:
        line = [self.program, "--batch", *(("--homedir", self.folder) if self.folder else ()), *arguments]
        # gpg looks for the terminal of its passphrase prompt on stdin, which is our pipe.
        terminal = {"GPG_TTY": os.ttyname(2)} if sys.platform != "win32" and os.isatty(2) else {}
        try:
            done = subprocess.run(line, input=data, capture_output=True, timeout=seconds, env=terminal | os.environ)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GpgError(f"gpg did not run to its end: {error}") from None
        if done.returncode:
            raise GpgError(one_line(done.stderr.decode(errors="replace"), 300) or "gpg failed")
        return done.stdout.decode(errors="replace")
