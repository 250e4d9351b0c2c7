"""A refusal in JSON, as the API and `/mcp` both give it."""

from typing import NamedTuple

from django.db import InterfaceError, OperationalError

from accounts.keys import InvalidKeyError
from cq_client.core.errors import CqError, RateLimitedError


class Refusal(NamedTuple):
    body: dict[str, str]
    status: int
    headers: dict[str, str]


DATABASE_FAULTS = (OperationalError, InterfaceError)
UNAVAILABLE = Refusal({"detail": "The database is unavailable. Try again."}, 503, {"Retry-After": "5"})


def refusal_of(error: CqError) -> Refusal:
    if isinstance(error, InvalidKeyError):
        return Refusal({"detail": str(error), "code": error.code}, 401, {"WWW-Authenticate": "Bearer"})
    headers = {"Retry-After": str(error.retry_after)} if isinstance(error, RateLimitedError) else {}
    return Refusal({"detail": str(error)}, error.http_status, headers)
