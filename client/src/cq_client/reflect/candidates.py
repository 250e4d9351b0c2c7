"""Turns solved failures into candidates: a failure, what was tried, and what ended it."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import TypedDict

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.render import one_line
from cq_client.core.search.find import match_failure
from cq_client.core.search.query import storable
from cq_client.hooks.steps import Step, clean
from cq_client.project import repository_of
from cq_client.reflect.solved import Solved, solved_failures
from cq_client.reflect.sources import journal_at
from cq_client.reflect.transcripts import read_steps
from cq_client.store.reading import open_index

MOST_CANDIDATES = 200
MOST_ATTEMPTS = 10


class Candidate(TypedDict):
    command: str
    error: str
    attempts: list[str]  # all that was tried, in order
    dead_ends: list[str]  # those after which the command failed just as before
    resolution: str
    explanation: str  # what the agent said as it made the fix
    effort: int  # tool calls from the failure to the pass


def new_candidates(files: list[Path], project: Path) -> list[Candidate]:
    """The costliest first, each failure once, and none that the store knows."""
    found: dict[frozenset[str], Solved] = {}
    for solved in _solved_in(files):
        if solved.signature not in found or solved.effort > found[solved.signature].effort:
            found[solved.signature] = solved
        if len(found) > 2 * MOST_CANDIDATES:
            found = {solved.signature: solved for solved in _costliest(found.values())}
    repository = repository_of(str(project))
    index = open_index(repository) if found else None
    return [
        candidate_of(solved)
        for solved in _costliest(found.values())
        if not (index and match_failure(index, solved.failure.error, repository))
    ]


def _solved_in(files: list[Path]) -> Iterator[Solved]:
    for file in files:
        try:
            yield from solved_failures(_steps(file))
        except InvalidInputError as error:
            if len(files) == 1:
                raise
            print(f"Skipped {one_line(file.name)}: {error}", file=sys.stderr)


def _steps(file: Path) -> Iterator[Step]:
    if file.name == "steps.jsonl" and (journal := journal_at(file)):
        yield from map(Step.of_record, journal.steps())
        return
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as transcript:
            yield from read_steps(transcript)
    except OSError as error:
        raise InvalidInputError("transcript", f"cannot read {file}: {error.strerror}") from error


def _costliest(found: Iterable[Solved]) -> list[Solved]:
    return sorted(found, key=lambda solved: -solved.effort)[:MOST_CANDIDATES]


def candidate_of(solved: Solved) -> Candidate:
    reworded = [solved.passed] if solved.is_reworded else []
    fixes = [_describe(step, 400) for step in solved.fixes]
    fixes += (f"ran it as `{_compact(step.text, 300)}`" for step in reworded)
    return Candidate(
        command=_compact(solved.failure.text, 300),
        error=solved.failure.error,
        attempts=_described(solved.attempts + reworded)[-MOST_ATTEMPTS:],
        dead_ends=_described(solved.dead_ends)[-limits.DEAD_ENDS :],
        resolution="; then ".join(fixes),
        explanation=_compact(next((step.note for step in solved.fixes + reworded if step.note), ""), 300),
        effort=solved.effort,
    )


def _described(steps: list[Step]) -> list[str]:
    return list(dict.fromkeys(_describe(step, 200)[: limits.DEAD_END] for step in steps[-2 * MOST_ATTEMPTS :]))


def _describe(step: Step, room: int) -> str:
    if step.kind != "edit":
        return f"ran `{_compact(step.text, room)}`"
    path = "/".join(PurePosixPath(_compact(step.text, 1000).replace("\\", "/")).parts[-3:]).replace("//", "/")
    # What is written to a file of secrets is secret, whatever it looks like.
    if not step.change or re.search(r"(?i)(?:^|/)\.env|\.env$|secret|credential|\.(?:pem|key|netrc|pgpass)$", path):
        return f"edited {path}"
    lines = clean(storable(step.change)).split("\n")
    removed = one_line(" ".join(line[1:] for line in lines if line.startswith("-")), room // 3)
    added = one_line(" ".join(line[1:] for line in lines if line.startswith("+")), room - len(removed))
    if removed and added:
        return f"edited {path}: replaced `{removed}` with `{added}`"
    return f"edited {path}: " + (f"removed `{removed}`" if removed else f"added `{added}`")


def _compact(text: str, room: int) -> str:
    return one_line(clean(storable(text)), room)
