import sqlite3
import subprocess
import sys

import pytest

from benchmarks import corpus
from cq_client.core.index import layout, tag_relevance, tag_score
from cq_client.core.index.sqlite import SqliteDatabase, SqliteIndex
from cq_client.core.search.query import Query
from tests.support.index_checks import check_awkward_text, make_unit, reference_by_tags


@pytest.fixture
def connection():
    return sqlite3.connect(":memory:")


@pytest.fixture
def index(connection):
    index = SqliteIndex(connection)
    index.create()
    return index


def shelved(index, units, shelf=1):
    index.add((key, shelf, unit) for key, unit in units.items())
    return index.view([shelf], lambda keys: {key: units[key] for key in keys})


def test_relevance_is_the_stated_formula():
    unit = make_unit(domains=["a", "b", "c"], languages=["Go"], frameworks=["x"], pattern="Retry", confidence=0.4)
    query = Query(domains=["A", "d"], languages=["go", "c"], frameworks=["y"], pattern="RETRY")
    assert tag_relevance(query, unit) == pytest.approx(0.55 / 4 + 0.15 + 0.15)
    assert tag_score(query, unit) == 0.175
    assert tag_relevance(Query(), unit) == 0


def test_scores_that_are_equal_on_paper_tie(index):
    third = {"domains": ["a", "b", "c"], "confidence": 0.6}
    half = {"domains": ["a", "b"], "confidence": 0.4}
    view = shelved(index, {key: make_unit(id=f"ku_{key}", **(third if key % 2 else half)) for key in range(4)})
    assert [unit["id"] for unit in view.by_tags(Query(domains=["a"]))] == ["ku_3", "ku_2", "ku_1", "ku_0"]


def test_context_alone_finds_nothing(index):
    view = shelved(index, {1: make_unit(languages=["go"])})
    assert view.by_tags(Query(languages=["go"])) == []
    assert view.by_tags(Query(domains=["go"], languages=["go"])) == []
    assert view.with_terms([], 5) == []


def test_awkward_text_is_only_text(index):
    check_awkward_text(index)


def test_a_rollback_undoes_a_write(connection, index):
    view = shelved(index, {1: make_unit()})
    connection.rollback()
    assert view.size() == 0


@pytest.mark.parametrize("forget", [lambda index: index.remove(range(60)), lambda index: index.clear(1)])
def test_nothing_of_a_removed_unit_stays_behind(connection, index, forget):
    shelved(index, {key: make_unit(summary=f"hunter{key} shared", repository="example.com/a") for key in range(60)})
    forget(index)
    for table in set(layout.TABLES) - {"index_blocks"}:
        assert connection.execute(f"SELECT * FROM {table}").fetchall() == []


def test_turnover_does_not_lengthen_the_bitmaps(connection, index):
    for start in range(0, 200, 20):
        index.remove(range(start))
        shelved(index, {key: make_unit() for key in range(start, start + 20)}, shelf=0)
    assert connection.execute("SELECT max(slot) FROM index_entries").fetchone() == (19,)


@pytest.mark.parametrize("newcomer", [{"domains": ["other"]}, {"repository": "example.com/elsewhere"}])
def test_a_unit_that_takes_a_slot_during_a_search_is_not_mistaken_for_the_old_one(index, monkeypatch, newcomer):
    units = {1: make_unit(), 2: make_unit()}
    view = shelved(index, units)
    select = SqliteDatabase.select_postings

    def select_then_write(*arguments):
        monkeypatch.undo()
        rows = select(*arguments)
        units[3] = make_unit(**newcomer)
        index.remove([1])
        index.add([(3, 1, units[3])])
        return rows

    monkeypatch.setattr(SqliteDatabase, "select_postings", select_then_write)
    assert view.by_tags(Query(domains=["tag0"])) == [units[2]]


@pytest.mark.parametrize("voted", [True, False])
def test_a_large_shelf_is_ranked_exactly_from_few_rows(index, monkeypatch, voted):
    units = {
        key: make_unit(id=unit["id"], domains=unit["domains"], **unit["context"], **unit["evidence"])
        for key, unit in enumerate(corpus.units(layout.BLOCK_SLOTS + 2000 if voted else 10_000, voted=voted))
    }
    view = shelved(index, units)
    run, read = SqliteDatabase.run, []

    def counting(*arguments):
        read.extend(rows := run(*arguments))
        return rows

    monkeypatch.setattr(SqliteDatabase, "run", counting)
    for tags in [{"domains": corpus.DOMAINS.items[:1]}, *corpus.tag_queries(4)]:
        read.clear()
        assert view.by_tags(Query(**tags)) == reference_by_tags(units.values(), Query(**tags))
        assert len(read) < len(units) / 10


def test_the_index_imports_nothing_that_a_hook_cannot_afford():
    script = "import sys; before = {*sys.modules}; import cq_client.core.index.sqlite; print(*{*sys.modules} - before)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cq_client.core.index.view" in imported
    assert not {"typing", "dataclasses", "pathlib", "hashlib", "datetime", "logging"}.intersection(imported)


def test_units_with_more_domains_than_the_limit_are_ranked_too(index):
    units = {count: make_unit(domains=[f"tag{number}" for number in range(count)]) for count in (3, 17, 64, 5000)}
    assert shelved(index, units).by_tags(Query(domains=["tag0"])) == list(units.values())
