"""A unit's schema, its two shapes, and its confidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cq_client.core.confidence import CONFIRMATION, FLAG, HOOK_MINIMUM, bucket_of, replay, replay_by_standing
from cq_client.core.intake import prepare
from cq_client.core.repository import normalise_remote
from cq_client.core.units import content_of, new_unit, repeat_key
from cq_client.core.upstream import flatten, for_upstream_clients, to_upstream

texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=40)
words = texts.filter(str.strip)
tags = st.lists(st.text("abcXYZ+# é", min_size=1, max_size=8).filter(str.strip), min_size=1, max_size=4)
raw_units = st.fixed_dictionaries(
    {"summary": words, "detail": texts, "action": texts, "domains": tags},
    optional={
        "languages": tags,
        "pattern": texts,
        "error": st.text(max_size=200),
        "dead_ends": st.lists(texts, max_size=3),
        "repository": texts,
        "extensions": st.dictionaries(st.just("acme:note"), texts | st.integers()),
    },
)
steps = st.sampled_from([CONFIRMATION, FLAG])


@given(raw_units)
def test_preparing_twice_changes_nothing(raw):
    """A signature is made after the client's pass and checked after the server's."""
    content = prepare(raw).content
    assert prepare(content) == (content, [])


@given(raw_units)
def test_upstreams_shape_loses_nothing(raw):
    unit = new_unit(prepare(raw).content)
    assert prepare(flatten(to_upstream(unit, why="tags"))).content == content_of(unit)


def test_our_extensions_give_way_at_upstreams_limit():
    theirs = {f"acme:{number}": number for number in range(20)}
    raw = {"summary": "s", "detail": "", "action": "", "domains": ["d"], "dead_ends": ["x"], "extensions": theirs}
    assert for_upstream_clients(new_unit(prepare(raw).content), "tags")["extensions"] == theirs


def test_repeats_ignore_case_spacing_and_tags_but_not_the_fix():
    def key(**changes):
        return repeat_key(
            prepare({"summary": "Größe a", "detail": "", "action": "x", "domains": ["d"]} | changes).content
        )

    assert key() == key(summary=" GRÖSSE \n A", domains=["other"]) != key(action="y")


@pytest.mark.parametrize(
    "remote",
    [
        "git@example.com:Acme/App.git",
        "https://example.com/acme/app",
        "https://user:secret@example.com/acme/app.git/",
        "ssh://git@example.com:2222/acme/app.git",
        "git://EXAMPLE.com/acme/app.git\n",
        "example.com/acme/app",
    ],
)
def test_every_spelling_of_a_remote_is_one_repository(remote):
    assert normalise_remote(remote) == "example.com/acme/app"


def test_recent_flags_bring_down_an_old_favourite():
    assert replay(0.5, [CONFIRMATION] * 100 + [FLAG] * 2) == 0.7
    assert replay(0.5, [FLAG] * 100 + [CONFIRMATION]) == 0.1


@given(st.lists(st.tuples(steps, st.booleans()), max_size=80))
def test_votes_without_standing_weigh_as_one_and_hide_nothing(votes):
    established = replay(0.5, [step for step, standing in votes if standing])
    result = replay_by_standing(0.5, votes)
    assert established + FLAG - 1e-9 <= result <= established + CONFIRMATION + 1e-9
    assert (result >= HOOK_MINIMUM) == (established >= HOOK_MINIMUM)


def test_a_buckets_upper_bound_is_exclusive():
    assert [bucket_of(value) for value in (0, 0.3, 0.69, 1)] == ["0.0-0.3", "0.3-0.5", "0.5-0.7", "0.7-1.0"]
