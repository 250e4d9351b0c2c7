"""Rate limits, counted in the database so that they hold across processes."""

import ipaddress
import time
from typing import NamedTuple

from django.db import connection, transaction
from django.http import HttpRequest

from accounts.models import RateWindow, User
from cq_client.core.errors import RateLimitedError


class Limit(NamedTuple):
    what: str
    per_user: int
    per_address: int  # larger: a whole office can share one
    period: str = "hour"


LIMITS = {
    "propose": Limit("proposals", 3000, 30_000),
    "vote": Limit("votes", 3000, 30_000),
    "flag": Limit("flags", 300, 3000),
    "nominate": Limit("nominations", 200, 2000, "day"),
    "signin": Limit("sign-ins", 60, 1000),
    "link": Limit("tries of a link", 60, 600),
    "device": Limit("logins from a terminal", 60, 600),
    "create": Limit("new keys, invitations and organizations", 100, 1000),
    "export": Limit("exports", 10, 100),
}
_SECONDS = {"hour": 3600, "day": 86_400}

# Django's upsert can overwrite a count but not add to it; both databases share this syntax.
_ADD_WITHIN_LIMIT = """
    INSERT INTO accounts_ratewindow (name, ends_at, spent) VALUES (%s, %s, %s)
    ON CONFLICT (name, ends_at) DO UPDATE SET spent = accounts_ratewindow.spent + excluded.spent
    WHERE accounts_ratewindow.spent + excluded.spent <= %s
    RETURNING spent
"""


def spend(action: str, subject: User | str, amount: int = 1) -> None:
    """Count against a user, or an address from `client_address`. What is refused is not counted.

    In a transaction, call this before locking a space: the count's row stays locked, and rolls back with the rest.
    """
    limit, now = LIMITS[action], int(time.time())
    if isinstance(subject, str):
        name, allowed, whose = f"{action} from {subject}", limit.per_address, "address"
    else:
        name, allowed, whose = f"{action} by {subject.pk}", limit.per_user, "user"
    wait = _SECONDS[limit.period] - now % _SECONDS[limit.period]
    with connection.cursor() as cursor:
        if amount <= allowed:
            cursor.execute(_ADD_WITHIN_LIMIT, [name, now + wait, amount, allowed])
        rows = cursor.fetchall() if amount <= allowed else []
    if not rows:
        message = f"The limit is {allowed} {limit.what} per {limit.period} for each {whose}. Try again in {wait} s."
        raise RateLimitedError(message, wait)
    if rows[0][0] == amount:  # a window opens, so older ones can go
        transaction.on_commit(lambda: RateWindow.objects.filter(ends_at__lte=now).delete(), robust=True)


def spend_both(action: str, user: User, request: HttpRequest) -> None:
    spend(action, user)
    spend(action, client_address(request))


def client_address(request: HttpRequest) -> str:
    """`cq_site.asgi` has already put a trusted proxy's X-Forwarded-For in the peer's place."""
    return network_of(request.META.get("REMOTE_ADDR", ""))


def network_of(host: str) -> str:
    """One IPv6 subscriber holds a whole /64."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
