"""A failure inside a long log that has errors of its own."""

import random

import pytest

from cq_client.core.search.failure import failure_excerpt
from cq_client.core.search.logs import abridged
from tests.support.searching import index_of, rows, tip, unit

NAMES = ("orders", "users", "carts", "items", "search", "health", "login", "export", "billing", "media")
SENTENCES = (
    *["INFO  api: GET /v1/{0}/{2} 200"] * 10,
    "WARN  {0}: slow query on {1}",
    "ERROR {0}: upstream {1} returned 503 for request {2:x}",
    "ERROR metrics: could not push {0}_{1}_total: timeout",
    "Compiling src/{0}/error_{1}.c",
)


def log(seed, length=3000):
    pick = random.Random(seed)
    return "".join(
        pick.choice(SENTENCES).format(*pick.sample(NAMES, 2), pick.getrandbits(48)) + "\n" for _ in range(length)
    )


def test_failures_in_a_noisy_log_get_the_tips_of_the_clean_text():
    index = index_of(*(unit(**row) for row in rows("units.jsonl")))
    before, after = log(1), log(2)
    outputs = [error["output"] for error in rows("errors.jsonl")]
    tips = [(tip(index, output), tip(index, abridged(f"{before}{output}\n{after}"))) for output in outputs]
    assert all(noisy in (clean, None) for clean, noisy in tips)
    assert sum(bool(noisy) for _, noisy in tips) >= 0.95 * sum(bool(clean) for clean, _ in tips)


@pytest.mark.parametrize("failure", ["bash: line 1: ./run: Permission denied", "panic: send on closed channel"])
def test_five_megabytes_are_abridged_around_their_failure(failure):
    short = abridged(f"{log(1, 60_000)}{failure}\n{log(2, 60_000)}")
    assert len(short) < 60_000
    assert failure in failure_excerpt(short)


def test_a_compilers_many_errors_are_no_background():
    errors = [
        f"[ERROR] /app/{name}.java:[{n},8] package javax.xml.bind does not exist" for name in NAMES for n in range(5)
    ]
    assert failure_excerpt("\n".join([*errors, "Could not finish the module"])).startswith("\n".join(errors[:3]))
