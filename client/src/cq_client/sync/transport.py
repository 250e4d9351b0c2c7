"""HTTP to one server, within a deadline, with every failure turned into a sentence."""

import json
import os
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple

import httpx2

from cq_client.core import VERSION
from cq_client.core.errors import CqError
from cq_client.core.protocol import PROTOCOL, PROTOCOL_HEADER
from cq_client.core.render import one_line
from cq_client.core.search.query import storable
from cq_client.settings import Server
from cq_client.sync import credentials

_REPLY_BYTES = 64_000_000
_CONNECT_SECONDS = 10
_LAST_REQUEST_SECONDS = 0.4
_DEFAULT_RETRY_SECONDS = 30
_CA_VARIABLES = ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")  # httpx reads SSL_CERT_FILE and SSL_CERT_DIR


class ServerError(CqError):
    """The server cannot be used for now. The message completes "the cache is behind: …"."""


class NoAnswerError(ServerError):
    """The request may or may not have arrived."""


class HungError(NoAnswerError):
    """Asking again soon would cost the same wait."""


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> dict[str, Any]:
        """The body if it is a JSON object, else an empty one."""
        try:
            data = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return data if isinstance(data, dict) else {}

    @property
    def detail(self) -> str:
        return one_line(storable(str(self.json().get("detail") or f"the server answered HTTP {self.status}")), 300)

    @property
    def retry_after(self) -> int:
        seconds = self.headers.get("Retry-After", "")
        return int(seconds[:6]) if seconds.isdecimal() else _DEFAULT_RETRY_SECONDS

    def failure(self) -> ServerError:
        """Why this reply is of no use."""
        said = f": {self.detail}" if self.json().get("detail") else ""
        if self.status < 300:
            page = "html" in self.headers.get("Content-Type", "") or self.body.lstrip().startswith(b"<")
            what = "a web page (a proxy or sign-in page?)" if page else "something else"
            return ServerError(f"it answered with {what} in place of cq's JSON; check the address")
        if self.status < 400:
            target = one_line(self.headers.get("Location", ""), 200)
            return ServerError(f"it redirects to {target}, where no key is sent; set that address if you trust it")
        if self.status in (401, 403):
            cure = "run `cq login URL` (with --follow if it is not the team's server), or set CQ_API_KEY"
            return ServerError(f"it did not accept the key ({self.status}{said}); {cure}")
        if self.status == 426:
            return ServerError(f"this client ({VERSION}) is too old for it; upgrade cq (426{said})")
        if self.status == 429:
            return ServerError(f"it limits requests (429{said})")
        return ServerError(f"it answered with an error ({self.status}{said})")


class Transport:
    """Follows no redirect and takes no other origin, so a key and a unit go to the configured server alone."""

    def __init__(self, home: str, server: Server, timeout: float, deadline: float | None = None) -> None:
        self._home, self._server, self._timeout, self._deadline = home, server, timeout, deadline
        headers = {"User-Agent": f"cq/{VERSION}", PROTOCOL_HEADER: str(PROTOCOL), "Accept": "application/json"}
        try:
            self._http = httpx2.Client(headers=headers, verify=_trust(server.url))
        except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
            raise ServerError(f"the proxy or certificate settings cannot be used ({error})") from None

    def close(self) -> None:
        self._http.close()

    def is_own(self, url: str) -> bool:
        try:
            ours, theirs = httpx2.URL(self._server.url), httpx2.URL(url)
        except httpx2.InvalidURL:
            return False
        return (ours.scheme, ours.netloc, b"") == (theirs.scheme, theirs.netloc, theirs.userinfo)

    def is_short_of_time(self) -> bool:
        """Whether a further request would likely be cut off by the deadline."""
        return self._deadline is not None and self._deadline - time.monotonic() < _LAST_REQUEST_SECONDS

    def request(self, method: str, url: str, **options: Any) -> Response:
        """A thread does the work, since socket timeouts bound neither a name lookup nor a reply that trickles in."""
        assert self.is_own(url)
        seconds = self._timeout if self._deadline is None else max(0.05, self._deadline - time.monotonic())
        outcome = Future[Response]()

        def work() -> None:
            try:
                outcome.set_result(self._send(method, url, seconds, options))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return outcome.result(seconds)
        except (httpx2.ConnectError, httpx2.ProxyError, httpx2.InvalidURL) as error:
            raise ServerError(f"it cannot be reached ({one_line(str(error), 200)})") from None
        except (TimeoutError, httpx2.TimeoutException):
            raise HungError("it did not answer in time") from None
        except httpx2.HTTPError as error:
            raise NoAnswerError(f"the connection broke ({one_line(str(error), 200) or 'no reply'})") from None

    def _send(self, method: str, url: str, seconds: float, options: dict[str, Any]) -> Response:
        token = credentials.bearer_token(self._home, self._server)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        timeout = httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        body = bytearray()
        with self._http.stream(method, url, headers=headers, timeout=timeout, **options) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _REPLY_BYTES:
                    raise ServerError(f"its reply is over {_REPLY_BYTES // 1_000_000} MB")
        return Response(response.status_code, response.headers, bytes(body))


def _trust(url: str) -> ssl.SSLContext:
    """The system's certificate authorities, and those that pip would be given."""
    if url.startswith("http:"):
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # trusts nothing, and spares loading what goes unused
    context = httpx2.create_ssl_context()
    if bundle := next(filter(None, map(os.environ.get, _CA_VARIABLES)), None):
        context.load_verify_locations(*((None, bundle) if os.path.isdir(bundle) else (bundle,)))
    return context
