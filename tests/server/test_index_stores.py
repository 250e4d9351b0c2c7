"""The stated tag order, from a file of units to what the client and the server answer."""

import json
from types import SimpleNamespace

import pytest

from accounts.people import ensure_organization
from cq_client import Client
from cq_client.core.importing import read_units
from cq_client.core.search.query import Query
from knowledge.search import search
from knowledge.spaces import organization_space
from review.entry.importing import import_units
from tests.support.index_checks import CONFIDENCES, DOMAINS, History, reference_by_tags


def write_units(path, seed, confidences):
    history = History(SimpleNamespace(add=list), seed, confidences, len(DOMAINS))
    history.add(range(250))
    units = [unit | {"summary": f"Note {seed}x{key}", "repository": ""} for key, (_, unit) in history.stored.items()]
    path.write_text("".join(json.dumps(unit) + "\n" for unit in units))
    return units, history.tags


@pytest.mark.parametrize("confidences", CONFIDENCES)
def test_both_sides_answer_in_the_stated_order(tmp_path, acme, author, confidences):
    units, random_tags = write_units(tmp_path / "ours.jsonl", 1, confidences)
    write_units(tmp_path / "theirs.jsonl", 2, confidences)
    import_units(acme, read_units(tmp_path / "ours.jsonl"), approve=True)
    import_units(organization_space(ensure_organization("other")), read_units(tmp_path / "theirs.jsonl"), approve=True)
    with Client(home=tmp_path / "home") as client:
        client.import_file(tmp_path / "ours.jsonl")
        for limit in [1, 5, 20] * 8:
            tags = random_tags()
            expected = [unit["id"] for unit in reference_by_tags(units, Query(limit=limit, **tags))]
            # Places that remain go to units whose text has the tags.
            assert [unit.id for unit in client.query(limit=limit, **tags)][: len(expected)] == expected
            assert [m.unit["id"] for m in search(author, Query(limit=limit, **tags))][: len(expected)] == expected
