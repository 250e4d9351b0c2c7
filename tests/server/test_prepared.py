"""A query compiled once gives what the same query gives when built afresh."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import Exists, Model
from django.db.models.sql.compiler import SQLCompiler
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.people import add_user
from accounts.prepared import prepared
from knowledge.models import Unit
from knowledge.spaces import personal_space
from tests.support.cast import live_unit


def build(user, state, keys):
    return Unit.objects.visible_to(user).filter(state=state, pk__in=keys).select_related("current").order_by("pk")


@pytest.mark.parametrize("open_commons", [False, True])
def test_each_caller_gets_their_own_rows(
    settings, open_commons, acme, commons, author, reviewer, outsider, commons_reviewer
):
    settings.OPEN_COMMONS = open_commons
    keys = [
        live_unit(author, acme, reviewer).pk,
        live_unit(author, commons, commons_reviewer).pk,
        live_unit(outsider, personal_space(outsider), None).pk,
    ]
    run = prepared(build)
    assert len(run(author, "live", keys)) == 2
    for user in (author, outsider, reviewer, None):
        for state in ("live", "pending", "'; --"):
            for some in (keys, keys[:1], keys[1:], keys[2:], []):
                expected = [(unit, unit.current.content) for unit in build(user, state, some)]
                assert [(unit, unit.current.content) for unit in run(user, state, some)] == expected


def test_threads_that_share_a_query_keep_their_own_values(transactional_db):
    names = [add_user(f"user-{number}").username for number in range(4)]
    run = prepared(lambda name: User.objects.filter(username=name).values("username", "date_joined"))

    def answers(name):
        try:
            return [row for _ in range(200) for row in run(name)]
        finally:
            connection.close()

    with ThreadPoolExecutor(len(names)) as threads:
        for name, rows in zip(names, threads.map(answers, names), strict=True):
            assert rows == [{"username": name, "date_joined": User.objects.get(username=name).date_joined}] * 200


def authored(user):
    return Unit.objects.filter(author=user.pk).order_by("pk")


def whole(row):
    """Instances are equal by their keys alone."""
    if not isinstance(row, Model):
        return type(row), row
    loaded = [row, *row._state.fields_cache.values()]
    return [(type(each), vars(each) | {"_state": (each._state.db, each._state.adding)}) for each in loaded]


@pytest.mark.parametrize(
    "query",
    [
        lambda user: authored(user).select_related("current", "space"),
        lambda user: authored(user).select_for_update(no_key=True),
        lambda user: authored(user).values("uid", "current__content", "current__reviewed", "current__created_at"),
        lambda user: authored(user).values("pk", alone=~Exists(User.objects.exclude(pk=user.pk))),
        lambda user: authored(user).values_list("current__created_at", "uid"),
        lambda user: authored(user).values_list("current__content", flat=True)[:1],
    ],
    ids=["instances", "locked", "dicts", "subquery", "tuples", "flat"],
)
def test_this_django_sends_the_same_sql_and_gives_the_same_rows_without_compiling(
    query, monkeypatch, acme, author, reviewer
):
    """`prepared` rests on Django's internals, so an upgrade that moves them must fail here."""
    live_unit(author, acme, reviewer)
    run = prepared(query)
    assert run(reviewer) == []
    with CaptureQueriesContext(connection) as afresh:
        expected = list(query(author))
    monkeypatch.delattr(SQLCompiler, "compile")
    with CaptureQueriesContext(connection) as again:
        rows = run(author)
    assert len(rows) == 1
    assert list(map(whole, rows)) == list(map(whole, expected))
    sent, usual = ([re.sub("[()]", "", each["sql"]) for each in queries] for queries in (again, afresh))
    assert sent == usual  # but for the parentheses around a slot
