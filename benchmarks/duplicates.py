"""How many paraphrases are caught as repeats, and how often different advice is taken for one."""

import argparse
from pathlib import Path

from benchmarks.accuracy import DATA, Row, read_rows, report, store_of
from cq_client.core.index import Index
from cq_client.core.intake import prepare
from cq_client.core.search.similar import find_repeat, find_similar
from cq_client.core.types import Content
from cq_client.core.units import repeat_key


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="duplicates", description=__doc__)
    parser.add_argument("--notes", type=Path, nargs="*", default=[], help="units that are all distinct")
    args = parser.parse_args(argv)
    units = {unit["key"]: unit for unit in read_rows(DATA / "units.jsonl")}
    outputs = {error["answer"]: error["output"] for error in read_rows(DATA / "errors.jsonl")}
    cases, notes = read_rows(DATA / "paraphrases.jsonl"), read_rows(*args.notes)

    with store_of([*units.values(), *notes]) as (_, index):
        for name, errors in (("with another run's error", outputs), ("without an error", dict.fromkeys(outputs, ""))):
            caught = merged = 0
            for case in cases:
                unit = {**units[case["key"]], "error": errors[case["key"]]}
                reworded = {**unit, "summary": case["summary"], "detail": case["summary"], "action": case["same_fix"]}
                repeat = find_repeat(index, _content(reworded))
                caught += repeat is not None and repeat["summary"] == unit["summary"]
                merged += find_repeat(index, _content({**unit, "action": case["other_fix"]})) is not None
            report(f"paraphrases caught, {name}", caught, len(cases))
            report(f"other fixes merged, {name}", merged, len(cases))
        report(
            "distinct notes merged with another", sum(_has_twin(index, _content(note)) for note in notes), len(notes)
        )


def _content(row: Row) -> Content:
    return prepare({field: value for field, value in row.items() if field not in ("key", "source")}).content


def _has_twin(index: Index, content: Content) -> bool:
    """The note is in the store, and so always repeats itself."""
    others = (match for match in find_similar(index, content, 5) if repeat_key(match.unit) != repeat_key(content))
    return any(match.why == "same failure and fix" for match in others)
