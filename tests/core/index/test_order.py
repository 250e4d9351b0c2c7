import sqlite3

from hypothesis import given, settings

from cq_client.core.index.sqlite import SqliteIndex
from tests.support.index_checks import check_history, histories, seeded


@settings(seeded, max_examples=300)
@given(histories)
def test_every_read_equals_the_reference(history):
    index = SqliteIndex(sqlite3.connect(":memory:"))
    index.create()
    check_history(index, **history)
