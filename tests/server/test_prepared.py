"""A query compiled once gives what the same query gives when built afresh."""

import pytest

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
