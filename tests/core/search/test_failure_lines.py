import pytest
from hypothesis import given
from hypothesis import strategies as st

from cq_client.core import limits
from cq_client.core.redaction import mask_private, redact
from cq_client.core.search.failure import failure_excerpt, states_failure
from tests.support.searching import rows

OUTPUTS = [row["output"] for name in ("errors.jsonl", "ecosystems/errors.jsonl") for row in rows(name)]
LINES = sorted({line for output in OUTPUTS for line in output.split("\n")})


def clean(text):
    return mask_private(redact(text)[0])


@pytest.mark.parametrize(
    ("output", "excerpt"),
    [
        ('starting\nTraceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyError: 1\n', "KeyError: 1"),
        ("cc a.c\na.c:1:1: error: bad type\n  1 | x\nmake: *** [Makefile:2: a] Error 1", "a.c:1:1: error: bad type"),
        ("npm error path /app\nnpm error command sh -c tsc\nerror TS1: Too deep.", "error TS1: Too deep."),
        ("==> starting\nYour Ruby is 3.1, but 2.7 is wanted", "Your Ruby is 3.1, but 2.7 is wanted"),
        ("FATAL:  the database system is shutting down", "FATAL:  the database system is shutting down"),
        ("[main] ERROR pool - Pool is exhausted\n[main] INFO bye", "ERROR pool - Pool is exhausted"),
        ("", ""),
    ],
)
def test_an_excerpt_is_the_lines_that_state_the_failure(output, excerpt):
    assert failure_excerpt(output) == excerpt


def test_every_real_output_has_an_excerpt_that_is_its_own():
    for output in OUTPUTS:
        excerpt = failure_excerpt(output, clean)
        assert 0 < len(excerpt) <= limits.ERROR
        assert failure_excerpt(excerpt, clean) == excerpt


@given(st.lists(st.sampled_from(LINES) | st.text(st.characters()) | st.just("error: " + "long " * 300), max_size=20))
def test_any_excerpt_is_short_printable_and_stable(lines):
    excerpt = failure_excerpt("\n".join(lines))
    assert len(excerpt.encode().decode()) <= limits.ERROR
    assert not any(character < " " and character not in "\n\t" for character in excerpt)
    assert failure_excerpt(excerpt) == excerpt


@pytest.mark.parametrize("padding", range(260, 310, 7))
def test_no_cut_or_colour_leaves_part_of_a_secret(padding):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "\x1b[0mZ9y8X7"
    excerpt = failure_excerpt(f"error: {'x' * padding},{token},{'y' * 900}", clean)
    assert "a1B2" not in excerpt
    assert "Z9y8" not in excerpt


def test_a_failure_behind_a_pipe_is_stated_and_a_passing_run_is_not():
    assert states_failure("E   TypeError: bad operand\n1 failed, 2 passed in 0.1s")
    assert not states_failure("ERROR could not connect\nValueError: as the test expects\n3 passed in 0.1s")
    assert not states_failure('app.py:12:    raise ValueError("error: no such user")')
    assert not states_failure("ValueError: as the test expects\n3 passed, 1 xfailed in 0.1s")
    assert not states_failure("import: 14 records loaded, 0 errors")
    assert states_failure("import: 14 records loaded, 10 errors")
    assert not states_failure("total 0\nerrors.py")
