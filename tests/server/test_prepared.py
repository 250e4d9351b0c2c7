"""A query compiled once gives what the same query gives when built afresh."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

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
