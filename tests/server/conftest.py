"""The cast: acme has an author, a teammate and a reviewer; the outsider is in another organization."""

import pytest
from django.db import connection

from accounts.people import add_user, ensure_organization
from cq_client.core.index.layout import TABLES
from knowledge import spaces


@pytest.fixture
def transactional_db(transactional_db):
    """Django's flush knows only its models' tables."""
    yield
    with connection.cursor() as cursor:
        for table in TABLES:
            cursor.execute(f"DELETE FROM {table}")


@pytest.fixture
def acme(db):
    return spaces.organization_space(ensure_organization("acme"))


@pytest.fixture
def commons(db):
    return spaces.commons()


@pytest.fixture
def author(db):
    return add_user("author", "acme")


@pytest.fixture
def teammate(db):
    return add_user("teammate", "acme")


@pytest.fixture
def reviewer(db):
    return add_user("reviewer", "acme", "reviewer")


@pytest.fixture
def outsider(db):
    return add_user("outsider", "other", "admin")


@pytest.fixture
def commons_reviewer(db):
    return add_user("curator", role="reviewer")
