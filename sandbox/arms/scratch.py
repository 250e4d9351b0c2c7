"""A scratch server in this process, which can be put back to the same starting point for each run."""

import sqlite3
from contextlib import closing
from functools import cache
from itertools import cycle
from pathlib import Path
from threading import Thread
from wsgiref.simple_server import WSGIRequestHandler, make_server

from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.utils import timezone

from accounts.models import Role, User
from accounts.people import add_user
from cq_client.core.errors import CqError
from knowledge.models import Space
from knowledge.spaces import commons
from review.entry.decisions import decide
from review.entry.proposals import propose
from review.entry.screening import screen_due
from review.models import Desk, Nomination
from review.trust.standing import ACCOUNT_AGE, has_standing
from sandbox.corpus import background
from sandbox.people import established
from sandbox.scenario import Plan

REVIEWER = "reviewer"


def save_starting_point(plan: Plan, path: Path) -> None:
    """A commons of good units, by which their authors have really earned standing."""
    if connection.vendor != "sqlite" or User.objects.exists():
        raise CqError("The sandbox needs a scratch database of its own. Start it as `cq-server sandbox`.")
    _skip_flushing()
    reviewer = add_user(REVIEWER, role=Role.REVIEWER)
    authors = [add_user(name) for name in established(plan)]
    User.objects.update(date_joined=timezone.now() - 2 * ACCOUNT_AGE)
    for author, item in zip(cycle(authors), background()):
        propose(author, commons(), item.content)
    screen_due()
    for nomination in Nomination.objects.waiting().order_by("pk"):
        decide(reviewer, nomination, approved=True)
    if not all(has_standing(author, commons()) for author in User.objects.all()):
        raise CqError("There are too few good units for that many patient accounts to earn standing.")
    Space.objects.filter(pk=commons().pk).update(policy=plan.policy)
    settings = {"flags_to_suspend": plan.flags_to_suspend, "audit_percent": plan.audit_percent}
    Desk.objects.update_or_create(space=commons(), defaults=settings)
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)


def restore_starting_point(path: Path) -> None:
    _skip_flushing()
    with closing(sqlite3.connect(path)) as copy:
        copy.backup(connection.connection)


@cache
def address() -> str:
    """Serves the site on loopback from the first call on."""
    server = make_server("127.0.0.1", 0, get_wsgi_application(), handler_class=_QuietHandler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def _skip_flushing() -> None:
    """Scratch data need not survive a power cut."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA synchronous=OFF")


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass
