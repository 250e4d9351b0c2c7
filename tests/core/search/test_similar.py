import pytest

from cq_client.core.search.fixes import same_fix
from cq_client.core.search.similar import find_repeat, find_similar
from cq_client.core.units import content_of
from tests.support.searching import index_of, rows, unit

LOCKED = {"summary": "SQLite is locked by a writer", "error": "OperationalError: database is locked"}


def test_paraphrases_are_repeats_and_other_fixes_never_are():
    units = {row["key"]: row for row in rows("units.jsonl")}
    index = index_of(*(unit(**row) for row in units.values()))
    cases = rows("paraphrases.jsonl")
    caught = 0
    for case in cases:
        row = units[case["key"]]
        repeat = find_repeat(index, unit(**{**row, "summary": case["summary"], "action": case["same_fix"]}))
        caught += repeat is not None and repeat["id"] == case["key"]
        assert find_repeat(index, unit(**{**row, "action": case["other_fix"]})) is None, case["key"]
    assert caught >= 0.8 * len(cases)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Pin numpy<2 in the requirements file.", "Pin numpy>=2 in the requirements file."),
        ("Use yarn instead of npm to install.", "Use npm instead of yarn to install."),
        ("Enable the build cache in the settings.", "In the settings, disable the build cache."),
        ("Clear the cache folder, then restart the worker.", "Clear the cache folder, then restart the database."),
        ("Run the migrations before the deploy.", "Run the deploy before the migrations."),
        ("Commit the lock file.", "Do not commit the lock file."),
        ("Pass --force to the installer.", "Pass --no-cache to the installer."),
    ],
)
def test_fixes_that_differ_in_one_point_differ(one, other):
    assert not same_fix(one, other)
    assert not same_fix(other, one)


@pytest.mark.parametrize(
    "change",
    [
        {"repository": "example.com/acme/app"},
        {"error": "panic: send on closed channel", "summary": "A closed channel is written to"},
        {"summary": "MySQL is locked by a writer"},
    ],
)
def test_the_same_fix_for_something_else_is_no_repeat(change):
    index = index_of(unit(**LOCKED, action="Restart the worker."), repository=change.get("repository", ""))
    assert find_repeat(index, unit(**LOCKED, action="Simply restart the worker."))
    assert find_repeat(index, unit(**{**LOCKED, **change}, action="Restart the worker.")) is None


def test_numbered_tips_are_distinct():
    index = index_of(unit(summary="Tip 1 from worker 2 about parallel writes"))
    assert find_repeat(index, unit(summary="Tip 2 from worker 1 about parallel writes")) is None


def test_similar_units_come_closest_first_and_without_the_unit_itself():
    own = unit("own", **LOCKED, action="Enable WAL.")
    others = unit("rival", **LOCKED, action="Use one connection."), unit("twin", **LOCKED, action="Just enable WAL.")
    index = index_of(own, *others, unit("unrelated"))
    assert [(match.unit["id"], match.why) for match in find_similar(index, own, 5)] == [
        ("twin", "same failure and fix"),
        ("rival", "same error"),
    ]
    assert len(find_similar(index, content_of(own), 5)) == 3
