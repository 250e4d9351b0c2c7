"""The client's wheel, packed from the `cq_client` that this server runs. It needs no source tree and no registry."""

import base64
import csv
import hashlib
import io
import zipfile
from functools import cache
from pathlib import Path

import cq_client
from cq_client.core import VERSION

WHEEL_NAME = f"colloquy_client-{VERSION}-py3-none-any.whl"

# As in client/pyproject.toml, which an installed server does not have. A test compares the two.
_REQUIREMENTS = (
    "anyio>=4",
    "filelock>=3.16",
    "httpx2",
    "mcp>=2.4,<3",
    "pydantic>=2.11,<3",
    "tomlkit>=0.13",
    "typing-extensions>=4.12",
)
_INFO = f"colloquy_client-{VERSION}.dist-info"
_METADATA = {
    "METADATA": [
        "Metadata-Version: 2.4",
        "Name: colloquy-client",
        f"Version: {VERSION}",
        "License-Expression: Apache-2.0",
        "Requires-Python: >=3.11",
        *(f"Requires-Dist: {requirement}" for requirement in _REQUIREMENTS),
    ],
    "WHEEL": ["Wheel-Version: 1.0", "Generator: cq", "Root-Is-Purelib: true", "Tag: py3-none-any"],
    "entry_points.txt": ["[console_scripts]", "cq = cq_client.__main__:main"],
}
# The download is public, so a stray file in the package's folder must not travel with it.
_SUFFIXES = {".py", ".typed", ".md", ".js", ".json"}


@cache
def client_wheel() -> bytes:
    """The same bytes from every process of one release."""
    package = Path(cq_client.__file__).parent
    sources = sorted(path for path in package.rglob("*") if path.suffix in _SUFFIXES)
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in sources}
    files |= {f"{_INFO}/{name}": "\n".join([*lines, ""]).encode() for name, lines in _METADATA.items()}
    files[f"{_INFO}/RECORD"] = _record(files)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _record(files: dict[str, bytes]) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(data)])
    rows.writerow([f"{_INFO}/RECORD", "", ""])
    return text.getvalue().encode()
