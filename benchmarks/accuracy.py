"""How often search puts the right unit first, and how often the hook's strict match is right and silent."""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import sqrt
from pathlib import Path
from typing import Any
from unittest.mock import patch

from cq_client import Client
from cq_client.core.index import Index
from cq_client.core.search.failure import states_failure
from cq_client.core.search.find import match_failure
from cq_client.core.search.lines import COMPLAINT
from cq_client.store.reading import open_index

DATA = Path(__file__).parent.parent / "tests" / "data" / "retrieval"

Row = dict[str, Any]


def read_rows(*paths: Path) -> list[Row]:
    return [
        json.loads(line) for path in paths for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()
    ]


def report(name: str, count: int, total: int) -> None:
    """Print a share with its 95% Wilson interval."""
    if not total:
        print(f"{name:58} no cases")
        return
    share, z = count / total, 1.96
    centre = share + z**2 / (2 * total)
    spread = z * sqrt(share * (1 - share) / total + z**2 / (4 * total**2))
    low, high = (abs(centre + sign * spread) / (1 + z**2 / total) for sign in (-1, 1))
    print(f"{name:58} {count:4}/{total:<4} {share:.3f}  ({low:.3f} to {high:.3f})")


@contextmanager
def store_of(units: Sequence[Row]) -> Iterator[tuple[Client, Index]]:
    """A scratch store that has imported `units`: its client, and the index as a hook opens it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        file = Path(home, "units.jsonl")
        file.write_text("".join(json.dumps(unit) + "\n" for unit in units), encoding="utf-8")
        with patch.dict(os.environ, CQ_HOME=home, CQ_ADDR="", CQ_API_KEY=""), Client() as client:
            client.import_file(file)
            index = open_index()
            assert index
            yield client, index


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="accuracy", description=__doc__)
    parser.add_argument("--units", type=Path, default=DATA / "units.jsonl", help="units, each with `key` and `error`")
    parser.add_argument(
        "--errors", type=Path, default=DATA / "errors.jsonl", help="`output`, `answer` and maybe `tags`"
    )
    parser.add_argument("--successes", type=Path, default=DATA / "successes.jsonl", help="`output` of passing commands")
    parser.add_argument("--questions", type=Path, nargs="*", default=[], help="`question` and `answer`")
    parser.add_argument("--distractors", type=Path, nargs="*", default=[], help="further units, which answer nothing")
    args = parser.parse_args(argv)
    units, distractors = read_rows(args.units), read_rows(*args.distractors)
    summaries = {unit["key"]: unit["summary"] for unit in units}
    errors = [{**error, "summary": summaries.get(error["answer"])} for error in read_rows(args.errors)]
    answerable = [error for error in errors if error["answer"]]
    unanswerable = [error["output"] for error in errors if not error["answer"]]
    print(f"{len(units)} units, {len(distractors)} distractors, {len(errors)} errors; 95% intervals")

    with store_of(units + distractors) as (client, index):
        first = sum(_first(client, error["output"], {}) == error["summary"] for error in answerable)
        report("raw output: right unit first", first, len(answerable))
        answered = sum(_first(client, output, {}) is not None for output in unanswerable)
        report("raw output: any result for an unanswerable error", answered, len(unanswerable))
        shown = [(tip, error) for error in errors if (tip := match_failure(index, error["output"]))]
        right = sum(tip.unit["summary"] == error["summary"] for tip, error in shown)
        report("strict match: recall", right, len(answerable))
        report("strict match: precision", right, len(shown))
        successes = read_rows(args.successes)
        matched = [success["output"] for success in successes if match_failure(index, success["output"])]
        report("strict match: a tip on a command that succeeded", len(matched), len(successes))
        noisy = sum(states_failure(output, COMPLAINT) for output in matched)  # as when a pipe hides the exit code
        report("hook: a tip on a command that succeeded", noisy, len(successes))
        questions = read_rows(*args.questions)
        first = sum(_first(client, row["question"], {}) == summaries[row["answer"]] for row in questions)
        report("plain question: right unit first", first, len(questions))

    tagged = [error for error in answerable if error.get("tags")]
    with store_of([{**unit, "error": ""} for unit in units] + distractors) as (client, _):
        first = sum(_first(client, error["output"], error["tags"]) == error["summary"] for error in tagged)
        report("units with prose only, output and tags: right unit first", first, len(tagged))


def _first(client: Client, output: str, tags: Row) -> str | None:
    results = client.query(text=output, **tags)
    return results[0].summary if results else None
