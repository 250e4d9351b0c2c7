"""The index on the server's database, whichever that is."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from hypothesis import given, settings

from cq_client.core.search.query import Query
from knowledge.index import unit_index
from tests.support.index_checks import check_awkward_text, check_history, histories, make_unit, seeded


def size_of(shelf):
    return unit_index().view([shelf], dict).size()


@settings(seeded, max_examples=60)
@given(histories)
def test_every_read_equals_the_reference(db, history):
    check_history(unit_index(), **history)


def test_awkward_text_is_only_text(db):
    check_awkward_text(unit_index())


def test_a_rollback_undoes_a_write(db):
    unit_index().add([(1, 1, make_unit())])
    with transaction.atomic():
        unit_index().add([(2, 1, make_unit())])
        assert size_of(1) == 2
        transaction.set_rollback(True)
    assert size_of(1) == 1


@pytest.mark.django_db(transaction=True)
def test_a_writer_holds_up_neither_readers_nor_other_shelves():
    unit = make_unit(summary="the same words")

    def other_connection():
        try:
            if connection.vendor == "postgresql":  # SQLite has one writer at a time
                with transaction.atomic(), connection.cursor() as cursor:
                    cursor.execute("SET LOCAL lock_timeout = '5s'")
                    unit_index().add([(2, 2, unit), (3, 2, unit)])
                    unit_index().rescore(2, 0.9)
                    unit_index().remove([3])
                    unit_index().clear(2)
            return unit_index().view([1], lambda keys: dict.fromkeys(keys, unit)).by_tags(Query(domains=["tag0"]))
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        unit_index().add([(1, 1, unit)])
        assert pool.submit(other_connection).result() == []
        transaction.set_rollback(True)
