"""The files that the server keeps beside its embedded database."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

_ADDRESS_FILE = "address"
DEFAULT_PORT = 8000


@contextmanager
def _naming_the_setting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SystemExit(f"Error: CQ_DATA_DIR: {error}") from None


@_naming_the_setting()
def create(folder: Path) -> Path:
    folder.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.expanduser().resolve()


@_naming_the_setting()
def private_file(path: Path) -> Path:
    """Create the file, if it is missing, for its owner alone: the folder may be an older, open one."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


@_naming_the_setting()
def secret_key(folder: Path) -> str:
    with FileLock(folder / "secret-key.lock"):
        path = private_file(folder / "secret-key")
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


@_naming_the_setting()
def last_address(folder: Path) -> str:
    """Where `serve` last listened, so that other commands print links that work."""
    path = folder / _ADDRESS_FILE
    return path.read_text() if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"


@_naming_the_setting()
def remember_address(folder: Path, address: str) -> None:
    if last_address(folder) != address:  # a restart needs no room on the disk
        (folder / _ADDRESS_FILE).write_text(address)
