"""The terminal's side of the device flow (RFC 8628)."""

import os
import socket
import sys
import time
import webbrowser
from contextlib import suppress

from cq_client.core.errors import CqError
from cq_client.core.render import one_line
from cq_client.identity import remote, tokens
from cq_client.settings import Server
from cq_client.sync.transport import ServerError

_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


def log_in(home: str, url: str, *, open_browser: bool) -> Server:
    """Wait until the user has approved this machine in a browser."""
    shape = {"device_code": str, "user_code": str, "verification_uri_complete": str, "expires_in": int, "interval": int}
    request = remote.ask(home, Server(url), "/oauth/device", {"machine": socket.gethostname()}, **shape)
    page = one_line(request["verification_uri_complete"], 500)
    print(f"Approve the code {one_line(request['user_code'], 20)} at\n  {page}", flush=True)
    if open_browser and _has_desktop() and page.startswith(f"{url}/"):
        webbrowser.open(page)
    deadline = time.monotonic() + request["expires_in"]
    while time.monotonic() < deadline:
        time.sleep(min(max(request["interval"], 1), 30))
        with suppress(ServerError):  # the server may be back before the code expires
            response = remote.send(
                home, Server(url), "/oauth/token", {"grant_type": _GRANT, "device_code": request["device_code"]}
            )
            if response.status == 200:
                return tokens.save_login(home, url, response)
            if response.status == 400 and response.json().get("error") != "authorization_pending":
                raise CqError(one_line(str(response.json().get("error_description", "The login was refused.")), 300))
    raise CqError("The code has expired. Run `cq login` again.")


def _has_desktop() -> bool:
    """Elsewhere a text browser would take over the terminal."""
    graphical = sys.platform in ("win32", "darwin") or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    return graphical and sys.stdout.isatty()
