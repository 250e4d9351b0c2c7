"""The client's wheel, packed from the `cq_client` that this server runs. It needs no source tree and no registry."""

import base64
import csv
import hashlib
import io
import tomllib
import zipfile
from functools import cache
from pathlib import Path

import cq_client
from cq_client.core import VERSION

WHEEL_NAME = f"colloquy_client-{VERSION}-py3-none-any.whl"

_INFO = f"colloquy_client-{VERSION}.dist-info"
_PACKAGE = Path(cq_client.__file__).parent
# The download is public, so a stray file in the package's folder must not travel with it.
_SUFFIXES = {".py", ".typed", ".md", ".js", ".json"}


@cache
def client_wheel() -> bytes:
    """The same bytes from every process of one release."""
    sources = sorted(path for path in _PACKAGE.rglob("*") if path.suffix in _SUFFIXES)
    files = {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in sources}
    files |= {f"{_INFO}/{name}": "\n".join([*lines, ""]).encode() for name, lines in _metadata().items()}
    files[f"{_INFO}/RECORD"] = _record(files)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _metadata() -> dict[str, list[str]]:
    # The server's wheel carries the client's pyproject.toml beside this module; a clone has it in client/.
    carried = Path(__file__).with_name("client.toml")
    source = carried if carried.exists() else _PACKAGE.parents[1] / "pyproject.toml"
    project = tomllib.loads(source.read_text(encoding="utf-8"))["project"]
    return {
        "METADATA": [
            "Metadata-Version: 2.4",
            f"Name: {project['name']}",
            f"Version: {VERSION}",
            f"License-Expression: {project['license']}",
            f"Requires-Python: {project['requires-python']}",
            *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
        ],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: cq", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", *(f"{name} = {main}" for name, main in project["scripts"].items())],
    }


def _record(files: dict[str, bytes]) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(data)])
    rows.writerow([f"{_INFO}/RECORD", "", ""])
    return text.getvalue().encode()
