"""Units and an in-memory index, for tests of search."""

import json
import sqlite3
from pathlib import Path

from cq_client.core.index.sqlite import SqliteIndex
from cq_client.core.intake import prepare
from cq_client.core.search.find import match_failure, search
from cq_client.core.search.query import Query
from cq_client.core.units import new_unit

DATA = Path(__file__).parent.parent / "data" / "retrieval"


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").split("\n") if line]


def unit(key="unit", *, summary="A known fault", detail="It is known.", action="Work around it.", **fields):
    """A unit whose id is `key`. Fields that are not the author's, such as `confidence`, are set as given."""
    authored = ("domains", "languages", "frameworks", "pattern", "error", "errors", "repository")
    content = {"summary": summary, "detail": detail, "action": action, "domains": ["misc"]}
    content |= {name: fields.pop(name) for name in authored if name in fields}
    return {**new_unit(prepare(content).content), "id": key, **fields}


def index_of(*units, repository=""):
    index = SqliteIndex(sqlite3.connect(":memory:"))
    index.create()
    index.add((key, 1, one) for key, one in enumerate(units))
    return index.view([1], lambda keys: {key: units[key] for key in keys}, repository)


def found(index, text="", **tags):
    return [match.unit["id"] for match in search(index, Query(text, **tags))]


def tip(index, output):
    match = match_failure(index, output)
    return match and match.unit["id"]
