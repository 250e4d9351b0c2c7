import pytest
from hypothesis import given
from hypothesis import strategies as st

from cq_client.core import limits
from cq_client.core.search.find import match_failure, search
from cq_client.core.search.query import Query
from tests.support.searching import found, index_of, rows, tip, unit

LOCKED = "sqlite3.OperationalError: database is locked"
OLD = "2020-01-01T00:00:00.000000Z"


@pytest.fixture(scope="module")
def index():
    return index_of(*(unit(**row) for row in rows("units.jsonl")))


def test_a_query_is_tidied():
    query = Query(" a\0\ud83d ", [" ORM", "orm", ""], pattern=" Retry ", limit=10**5)
    assert (query.text, query.domains, query.pattern, query.limit) == ("a ?", ("orm",), "retry", limits.RESULTS)
    assert Query(limit=0).limit == 5


@pytest.mark.parametrize("term", ["pre-commit", "can't", "@types/node", "v1.2", "std::vector", "C++", '"open', "NOT"])
def test_punctuation_is_no_syntax(term):
    index = index_of(unit("has", detail=f"About {term} here."), unit("lacks"))
    assert found(index, term) == found(index, domains=[term]) == ["has"]
    assert found(index, "") == []


@pytest.mark.parametrize("text", ["迁移", "django", "数据库", "库", "ＤＪＡＮＧＯ", "duong dan", "ĐƯỜNG"])
def test_any_script_is_found(text):
    index = index_of(unit(summary="升级django后数据库迁移失败", detail="Đường dẫn, duong"), unit("other"))
    assert found(index, text) == ["unit"]


def test_a_question_is_not_a_phrase():
    index = index_of(unit(summary="Alembic autogenerate misses enum changes"))
    (match,) = search(index, Query("why does my enum change not show up in alembic"))
    assert match.why == "words: enum, change, alembic"
    assert found(index, "kubernetes ingress timeout") == []


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("how do I share an Rc between threads?", ["rs-rc-not-send"]),
        ("I am about to add an index concurrently in a Django migration on Postgres", ["pg-concurrently-txn"]),
        (
            "Migrate the service to pydantic v2, with its settings classes, and keep tests green",
            ["pydantic-basesettings"],
        ),
        ("EBADENGINE", ["npm-engine-strict"]),
        ("configure kafka consumer group rebalancing", []),
        ("best pizza recipe for a birthday party", []),
    ],
)
def test_questions_and_tasks(index, text, first):
    assert found(index, text)[:1] == first


def test_a_word_in_common_does_not_find_a_unit_that_recorded_another_error(index):
    assert found(index, "error[E0308]: mismatched types") == []


def test_words_from_a_units_own_error_do_not_find_it_for_another():
    recorded = "ERROR:  SELECT DISTINCT ON expressions must match initial ORDER BY expressions"
    index = index_of(unit(summary="SELECT DISTINCT ON expressions must lead the ORDER BY", error=recorded))
    assert found(index, "ERROR:  for SELECT DISTINCT, ORDER BY expressions must appear in select list") == []


def test_a_vague_error_of_several_messages_is_found_under_another_name():
    error = "Error: Could not find or load main class {0}\nCaused by: java.lang.ClassNotFoundException: {0}".format
    index = index_of(unit(summary="The main class is not on the classpath", error=error("shop.Cart")))
    assert (found(index, error("bank.Loan")), tip(index, error("bank.Loan"))) == (["unit"], None)


def test_output_and_tags_find_units_that_have_prose_only():
    index = index_of(*(unit(**{**row, "error": ""}) for row in rows("units.jsonl")))
    errors = [error for error in rows("errors.jsonl") if error["answer"]]
    first = sum(found(index, error["output"], **error["tags"])[:1] == [error["answer"]] for error in errors)
    assert first >= 0.78 * len(errors)


@given(text=st.text(st.characters()) | st.sampled_from([LOCKED, "error: '", ": : :", "E   ", "..."]), tag=st.text())
def test_any_text_gets_an_ordered_and_explained_reply(index, text, tag):
    matches = search(index, Query(text, [tag]))
    assert all(match.why for match in matches)
    assert [match.score for match in matches] == sorted((match.score for match in matches), reverse=True)
    strict = match_failure(index, text)
    assert strict is None or strict.why == "same error"


def test_tags_alone_go_by_the_formula_and_then_by_mention():
    index = index_of(
        unit("a", domains=["orm"], confidence=0.4),
        unit("b", domains=["orm", "sql"], confidence=0.9),
        unit("c", domains=["orm"], confidence=0.4),
        unit("mention", summary="The ORM is lazy", confidence=1.0),
        unit("unrelated"),
    )
    matches = search(index, Query(domains=["ORM"]))
    assert [(match.unit["id"], match.why) for match in matches] == [
        *((key, "tags: orm") for key in "bca"),
        ("mention", "mentions orm"),
    ]


def test_of_a_unit_and_its_commons_copy_only_the_source_shows():
    same = {"error": LOCKED, "domains": ["sqlite"]}
    index = index_of(
        unit("source", commons_copy="copy", **same),
        unit("copy", tier="public", reviewed=True, confidence=0.9, **same),
        unit("next", domains=["sqlite"], confidence=0.1),
    )
    assert found(index, domains=["sqlite"], limit=2) == ["source", "next"]
    assert (found(index, LOCKED), tip(index, LOCKED)) == (["source"], "source")


STUFFED = {"summary": LOCKED, "detail": LOCKED, "domains": ["sqlite", "database", "locked"], "languages": ["python"]}


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ({"confidence": 0.6}, STUFFED),
        ({"tier": "private"}, {**STUFFED, "tier": "public", "reviewed": True, "first_observed": OLD}),
        ({"first_observed": OLD}, STUFFED),
        ({}, {"confidence": 0.6, "last_confirmed": OLD}),
        ({}, {"first_observed": OLD, "flags": [{"reason": "stale", "timestamp": "2999"}]}),
    ],
    ids=["confidence", "team", "older", "unconfirmed", "flagged stale"],
)
def test_between_units_for_one_error_trust_decides(winner, loser):
    index = index_of(unit("a loser", error=LOCKED, **loser), unit("winner", error=LOCKED, **winner))
    assert found(index, LOCKED, domains=["sqlite"], languages=["python"]) == ["winner", "a loser"]
    assert tip(index, LOCKED) == "winner"


def test_stuffed_tags_lose_to_the_unit_that_is_about_the_question():
    tags = ["alembic", "enum", "change", *(f"topic{number}" for number in range(13))]
    index = index_of(
        unit("stuffed", domains=tags), unit("good", summary="Alembic misses enum changes", domains=["enum"])
    )
    assert found(index, "alembic enum change")[0] == found(index, domains=["enum"])[0] == "good"


def test_a_stale_unit_ranks_lower_among_text_matches():
    index = index_of(unit("a", summary="Enum changes", last_confirmed=OLD), unit("b", summary="Enum changes"))
    assert found(index, "enum changes") == ["b", "a"]
