"""The tokens of a `cq login`."""

import secrets
import time
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cq_client.identity import files, remote
from cq_client.settings import Server
from cq_client.sync.credentials import LOGIN_HANDLE
from cq_client.sync.transport import Response, ServerError

_EARLY = 0.9  # of a token's life, so that none expires on its way


def is_login(server: Server) -> bool:
    return server.key.startswith(LOGIN_HANDLE)


def save_login(home: str, url: str, granted: Response) -> Server:
    server = Server(url, f"{LOGIN_HANDLE}{secrets.token_hex(8)}")
    _save(_path(home, server), granted)
    return server


def access_token(home: str, server: Server) -> str:
    """Refreshed if that is due."""
    path = _path(home, server)
    saved = _load(path)
    if not _is_fresh(saved):
        try:
            with FileLock(Path(home, "login.lock"), timeout=remote.REQUEST_SECONDS):
                saved = _refresh(home, server.url, path)
        except Timeout:
            raise ServerError("another process is still renewing the login") from None
    return str(saved["access_token"])


def end_login(home: str, server: Server) -> None:
    """Revoke the login. Its tokens leave this machine even if the server cannot be told."""
    path = _path(home, server)
    with FileLock(Path(home, "login.lock")):
        try:
            if saved := files.read(path, "refresh_token"):
                remote.ask(home, Server(server.url), "/oauth/revoke", {"token": saved["refresh_token"]})
        finally:
            path.unlink(missing_ok=True)


def _refresh(home: str, url: str, path: Path) -> dict[str, Any]:
    """If the reply is lost, the old refresh token stays, and the server takes it again."""
    saved = _load(path)
    if _is_fresh(saved):  # another agent did it meanwhile
        return saved
    form = {"grant_type": "refresh_token", "refresh_token": saved["refresh_token"]}
    response = remote.send(home, Server(url), "/oauth/token", form)
    if response.json().get("error") == "invalid_grant":
        return saved  # the API answers the old token with the reason, and says whether to drop the cache
    return _save(path, response)


def _save(path: Path, granted: Response) -> dict[str, Any]:
    saved = remote.fields(granted, access_token=str, refresh_token=str, expires_in=int) | {"granted_at": time.time()}
    files.write(path, saved)
    return saved


def _load(path: Path) -> dict[str, Any]:
    if saved := files.read(path, "access_token", "refresh_token", "expires_in", "granted_at"):
        return saved
    raise ServerError("this machine's login is gone; run `cq login`")


def _is_fresh(saved: dict[str, Any]) -> bool:
    return bool(0 <= time.time() - saved["granted_at"] < saved["expires_in"] * _EARLY)


def _path(home: str, server: Server) -> Path:
    return files.path_for(home, "login", f"{server.url} {server.key}")
