"""Shortcuts for tests that run inside the server's process."""

from rest_framework.test import APIClient

from accounts.keys import issue_key
from review.entry.decisions import decide
from review.entry.proposals import propose
from review.entry.screening import screen_due


def fields(summary="Alembic autogenerate misses enum changes", **others):
    return {
        "summary": summary,
        "detail": "Autogenerate compares tables and columns, not the values of a type.",
        "action": "Write the ALTER TYPE statement in the migration by hand.",
        "domains": ["alembic", "postgres"],
    } | others


def approve(unit, reviewer, *, approved=True, reason=""):
    """Screen what is due, then decide the unit's oldest open nomination."""
    screen_due()
    decide(reviewer, unit.nominations.open().earliest("pk"), approved=approved, reason=reason)
    unit.refresh_from_db()
    return unit


def live_unit(author, space, reviewer, **others):
    unit = propose(author, space, fields(**others)).unit
    return unit if space.is_personal else approve(unit, reviewer)


def api_for(user, space=None, **key_options):
    """An HTTP client with a new key of the user's, whose proposals go to the organization's space given."""
    key = issue_key(user, space and space.organization, name="test", **key_options)
    client = APIClient(headers={"Authorization": f"Bearer {key}"})
    client.default_format = "json"
    return client
