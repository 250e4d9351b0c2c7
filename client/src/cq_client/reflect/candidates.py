"""Turns solved episodes into candidates: a failure, what was tried, and what ended it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import TypedDict

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.render import one_line
from cq_client.core.search.find import match_failure
from cq_client.core.search.query import storable
from cq_client.hooks.episodes import Episode, solved_episodes
from cq_client.hooks.steps import Step, clean
from cq_client.project import repository_of
from cq_client.reflect.sources import journal_at
from cq_client.reflect.transcripts import read_steps
from cq_client.store.reading import open_index

MOST_CANDIDATES = 200
MOST_ATTEMPTS = 10
MOST_FIXES = 5


class Candidate(TypedDict):
    command: str
    error: str
    attempts: list[str]  # all that was tried, in order
    dead_ends: list[str]  # those after which the command failed just as before
    resolution: str
    explanation: str  # what the agent said as it made the fix
    effort: int  # tool calls from the failure to the pass


class Solved:
    """One error of an episode, which may have several as each fix uncovers the next."""

    def __init__(self, episode: Episode, first: int) -> None:
        self.failure = episode.steps[first]
        self.signature = _signature(self.failure.error)
        self.effort = len(episode.steps) - 1 - first
        self.passed = episode.steps[-1]
        same = [place for place in episode.failures if self.signature <= _signature(episode.steps[place].error)]
        last = same[-1]
        following = next((place for place in episode.failures if place > last), len(episode.steps) - 1)
        self.rerun = episode.steps[last]
        self.was_tipped = any(episode.steps[place].tip for place in same)

        def changes(start: int, end: int) -> list[Step]:
            steps = enumerate(episode.steps[start + 1 : end], start + 1)
            return [step for place, step in steps if _is_change(step, self.failure, place in episode.failures)]

        self.attempts = changes(first, len(episode.steps) - 1)
        after = [step for step in changes(last, len(episode.steps) - 1) if step.kind != "failed"]
        self.dead_ends = [*changes(first, last + 1), *(s for s in changes(last, following) if s.kind == "failed")]
        # Where more was needed after the error changed, the steps that changed it come first.
        own = _likeliest([step for step in changes(last, following) if step in after], self.failure.error)
        self.fixes = own + [step for step in after if step not in changes(last, following)][-1:]
        self.reworded = _is_reworded(self.rerun, self.passed)

    def teaches(self) -> bool:
        """Not a tip of ours, a flaky run or a typo."""
        return bool(self.signature and not self.was_tipped and (self.fixes or self.reworded))

    def candidate(self) -> Candidate:
        fixes = [_describe(step, 400) for step in self.fixes]
        if self.reworded or not fixes:
            fixes.append(f"ran it as `{_compact(self.passed.text, 300)}`")
        notes = (step.note for step in [*self.fixes, self.passed if self.reworded else self.failure] if step.note)
        attempts = self.attempts + [self.passed] * self.reworded
        return Candidate(
            command=_compact(self.failure.text, 300),
            error=self.failure.error,
            attempts=_described(attempts)[-MOST_ATTEMPTS:],
            dead_ends=_described(self.dead_ends)[-limits.DEAD_ENDS :],
            resolution="; then ".join(fixes),
            explanation=_compact(next(notes, ""), 300),
            effort=self.effort,
        )


def new_candidates(files: Iterable[Path], project: Path) -> list[Candidate]:
    """The costliest first, each failure once, and none that the store knows."""
    found: dict[frozenset[str], Solved] = {}
    for file in files:
        for solved in solved_failures(_steps(file)):
            if solved.signature not in found or solved.effort > found[solved.signature].effort:
                found[solved.signature] = solved
            if len(found) > 2 * MOST_CANDIDATES:
                found = {solved.signature: solved for solved in _costliest(found.values())}
    repository = repository_of(str(project))
    index = open_index(repository) if found else None
    return [
        solved.candidate()
        for solved in _costliest(found.values())
        if not (index and match_failure(index, solved.failure.error, repository, solved.failure.text))
    ]


def solved_failures(steps: Iterable[Step]) -> Iterator[Solved]:
    for episode in solved_episodes(steps):
        place = -1
        signature: frozenset[str] = frozenset()
        for first in episode.failures:
            # What is left of an error is no new one, and nor is what a dead end broke on the way.
            if first > place and not _signature(episode.steps[first].error) <= signature:
                solved = Solved(episode, first)
                place, signature = episode.steps.index(solved.rerun), solved.signature
                if solved.teaches():
                    yield solved


def _steps(file: Path) -> Iterator[Step]:
    if file.name == "steps.jsonl" and (journal := journal_at(file)):
        yield from map(Step.of_record, journal.steps())
        return
    try:
        with file.open("rb") as transcript:
            yield from read_steps(transcript)
    except OSError as error:
        raise InvalidInputError("transcript", f"cannot read {file}: {error.strerror}") from error


def _costliest(found: Iterable[Solved]) -> list[Solved]:
    return sorted(found, key=lambda solved: -solved.effort)[:MOST_CANDIDATES]


def _signature(error: str) -> frozenset[str]:
    """An error's lines without line numbers, counts, times and ids, which differ from run to run."""
    return frozenset(filter(None, re.sub(r"\b(?:0x[0-9a-f]+|[0-9a-f]{7,}|\d+(?:m?s)?)\b", "", error).split("\n")))


def _is_change(step: Step, failure: Step, is_rerun: bool) -> bool:
    """Whether a step could have made a difference. Running the command again counts if it was reworded."""
    if is_rerun:
        return _is_reworded(failure, step)
    return step.kind == "edit" or (step.kind != "look" and not all(call.only_checks() for call in step.command.work))


def _likeliest(fixes: list[Step], error: str) -> list[Step]:
    """Of many changes, the edits to files that the error names, and then the latest."""
    ranked = sorted(fixes, key=lambda step: step.kind == "edit" and PurePosixPath(step.text).name in error)
    return [step for step in fixes if step in ranked[-MOST_FIXES:]]


def _is_reworded(failed: Step, later: Step) -> bool:
    """Whether the command itself changed in a way that is neither a spelling fix nor a matter of display."""
    before, after = _words(failed), _words(later)
    dropped, added = sorted(before - after), after - before
    added -= {new for old in dropped for new in get_close_matches(old, added, cutoff=0.8) if _is_typo(old, new)}
    blamed = [word for word in dropped if word[0] == "-" and word in failed.error]
    return bool(added or (blamed and after <= before))


def _is_typo(old: str, new: str) -> bool:
    """Close in spelling, and not another version or amount."""
    return re.findall(r"\d+", old) == re.findall(r"\d+", new) or old.rstrip("3") == new.rstrip("3")


def _words(step: Step) -> set[str]:
    """A command's words, but for those that only choose what to run or how much to print."""
    words = set()
    for call in step.command.work or step.command.calls[:1]:
        chosen = {word for word, option in call.operands.items() if option == "-k" or "/" in word or "::" in word}
        for word in call.words:
            display = re.fullmatch(
                r"-[vqxsk]+|--(?:verbose|quiet|silent|tb|reporter|(?:no-)?color)\b.*|\d+|\.|run", word
            )
            if word and not display and not (word.removeprefix("./").rstrip("/") in chosen and "://" not in word):
                words.add(word)
    return words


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
    return f"edited {path}: " + (f"added `{added}`" if added else f"removed `{removed}`")


def _compact(text: str, room: int) -> str:
    return one_line(clean(storable(text)), room)
