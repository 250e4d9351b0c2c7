"""Finding the `local.db` of mozilla-ai/cq, and offering to import it. The file itself is only ever read."""

import os

from cq_client.home import xdg_folder

_OFFERED = "local-db-offered"
_IMPORTED = "local-db-imported"


def find_database() -> str | None:
    """Where upstream's own settings put it, if it is there."""
    url = os.environ.get("CQ_LOCAL_DATABASE_URL", "")
    named = url.removeprefix("sqlite:///") if url.startswith("sqlite:///") else os.environ.get("CQ_LOCAL_DB_PATH")
    path = os.path.expanduser(named or os.path.join(xdg_folder(), "local.db"))
    return path if os.path.isfile(path) else None


def standing_offer(home: str) -> str:
    """The offer, for as long as it has not been taken up."""
    if os.path.exists(os.path.join(home, _IMPORTED)) or not (path := find_database()):
        return ""
    import shlex

    return f"Found a database of mozilla-ai/cq. To use its units here, run: cq import {shlex.quote(path)}"


def first_offer(home: str) -> str:
    """The offer, the first time that there is one."""
    if os.path.exists(os.path.join(home, _OFFERED)) or not (offer := standing_offer(home)):
        return ""
    _mark(home, _OFFERED)
    return offer


def note_import(home: str, path: str | os.PathLike[str]) -> None:
    if path != "-" and (found := find_database()) and os.path.samefile(found, path):
        _mark(home, _IMPORTED)


def _mark(home: str, name: str) -> None:
    os.makedirs(home, mode=0o700, exist_ok=True)
    with open(os.path.join(home, name), "w"):
        pass
