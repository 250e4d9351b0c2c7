import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cq_client.install.jsonc import Document

TEXT = st.text('a/*",]}\\ é\n', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers(-9, 9) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", "", " ", "\n", "\n\t", "\r\n  ", '/* note, "} */', ' // note, "]\n'])


@st.composite
def documents(draw):
    """An object, and one way to write it."""

    def write(value):
        if isinstance(value, dict):
            members, (opening, closing) = [write(key) + ":" + write(each) for key, each in value.items()], "{}"
        elif isinstance(value, list):
            members, (opening, closing) = list(map(write, value)), "[]"
        else:
            return draw(GAPS) + json.dumps(value, ensure_ascii=False) + draw(GAPS)
        comma = "," if members and draw(st.booleans()) else ""
        return draw(GAPS) + opening + ",".join(members) + comma + draw(GAPS) + closing + draw(GAPS)

    value = draw(st.dictionaries(TEXT, VALUES, max_size=4))
    return value, write(value)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(documents(), VALUES)
def test_adding_and_removing_a_member_leaves_the_rest(written, added):
    value, text = written
    document = Document(text)
    assert document.value == value
    document.add((), added, "cq")
    assert list(document.value.items()) == [*value.items(), ("cq", added)]
    assert document.text.count("note") == text.count("note")
    document.remove(("cq",))
    assert document.value == value
    assert "".join(document.text.split()) == "".join(text.split())


@settings(derandomize=True, deadline=None, max_examples=200)
@given(documents(), st.data())
def test_any_member_can_be_replaced_or_removed(written, data):
    value, text = written
    document = Document(text)
    for key in data.draw(st.permutations(list(value))):
        document.replace((key,), [1])
        assert document.value == {**value, key: [1]}
        document.remove((key,))
        del value[key]
        assert document.value == value


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", '{\n  "cq": 1\n}'),
        ('{"a": 0}', '{"a": 0, "cq": 1}'),
        ('{ "a": 0, }', '{ "a": 0, "cq": 1, }'),
        ('{\n\t"a": 0 // mine\n}', '{\n\t"a": 0, // mine\n\t"cq": 1\n}'),
        ('{\n    "a": 0,\n    // "b": 0,\n}', '{\n    "a": 0,\n    // "b": 0,\n    "cq": 1,\n}'),
        ("{\n  // none yet\n}", '{\n  // none yet\n  "cq": 1\n}'),
    ],
)
def test_an_addition_follows_the_style_around_it(before, after):
    document = Document(before)
    document.add((), 1, "cq")
    assert document.text == after
    document.remove(("cq",))
    assert document.text == before


@pytest.mark.parametrize("text", ["{", "{,}", '{"a": [1,,]}', "{} /* open", '{"a": "open', "{} {}", "{'a': 1}"])
def test_broken_text_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        Document(text)
