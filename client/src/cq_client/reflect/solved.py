"""Sorts what was done between a failure and its pass into dead ends and the fix."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from cq_client.hooks.episodes import Episode, solved_episodes
from cq_client.hooks.steps import Step
from cq_client.hooks.wording import is_respelled

MOST_FIXES = 5
_BOOKKEEPING = ("add", "commit", "push", "stash", "branch", "tag", "remote", "fetch")  # of git
_VARYING = re.compile(r"\b(?:0x[0-9a-f]+|[0-9a-f]{7,}|\d+(?:m?s)?)\b|/(?:tmp|var/folders)/\S+")


class Solved:
    """One error of an episode, which may have several as each fix uncovers the next."""

    def __init__(self, episode: Episode, signatures: dict[int, frozenset[str]], first: int) -> None:
        self.failure, self.passed = episode.steps[first], episode.steps[-1]
        self.signature = signatures[first]
        self.effort = len(episode.steps) - 1 - first
        same = [place for place, other in signatures.items() if place >= first and self.signature <= other]
        self.last = same[-1]
        self.was_tipped = any(episode.steps[place].tip for place in same)
        # Up to here some of the error was left; from here the command passed, or failed for another reason.
        gone = next((p for p, other in signatures.items() if p > self.last and not other <= self.signature), None)
        gone = gone or len(episode.steps) - 1

        tried = _changes(episode, first)
        self.attempts = list(tried.values())
        self.dead_ends = [
            step
            for place, step in tried.items()
            if place <= self.last or (place < gone and step.kind == "failed" and place not in signatures)
        ]
        worked = {place: step for place, step in tried.items() if place > self.last and step.kind != "failed"}
        own = _likeliest([step for place, step in worked.items() if place < gone], self.failure.error)
        self.fixes = own + [step for place, step in worked.items() if place > gone][-1:]
        last_failure = episode.steps[self.last]
        following = (step.command for step in episode.steps[self.last + 1 :] if step.kind in ("passed", "failed"))
        rerun = next((command for command in following if command.work), self.passed.command)
        self.was_typo = is_respelled(last_failure.command, rerun, last_failure.error)
        self.is_reworded = self.passed.is_reworded_from(last_failure)
        self.has_cause = bool(own) or (self.is_reworded and episode.steps[gone].is_reworded_from(last_failure))

    def teaches(self) -> bool:
        """Not a tip of ours, a flaky run or a typo."""
        return bool(self.signature and self.has_cause and not (self.was_tipped or self.was_typo))


def solved_failures(steps: Iterable[Step]) -> Iterator[Solved]:
    for episode in solved_episodes(steps):
        signatures = {place: _signature(episode.steps[place].error) for place in episode.failures}
        solved = None
        for first, signature in signatures.items():
            # What is left of an error is no new one, and nor is what a dead end broke on the way.
            if not solved or (first > solved.last and not signature <= solved.signature):
                solved = Solved(episode, signatures, first)
                if solved.teaches():
                    yield solved


def _signature(error: str) -> frozenset[str]:
    """An error's lines without line numbers, counts, times and ids, which differ from run to run."""
    return frozenset(filter(None, _VARYING.sub("", error).split("\n")))


def _changes(episode: Episode, first: int) -> dict[int, Step]:
    """The steps after a failure that could have ended it, by place. A rerun is one if it was reworded."""
    changes = {}
    failure = previous = episode.steps[first]
    for place, step in enumerate(episode.steps[first + 1 : -1], first + 1):
        if place in episode.failures:
            counts, previous = step.is_reworded_from(previous) and step.is_reworded_from(failure), step
        elif step.kind == "edit":
            counts = not step.text.endswith(".md") or _is_named(step, failure.error) or ".md" in failure.text
        else:
            is_bookkeeping = all(
                call.program == "git" and call.subcommand in _BOOKKEEPING for call in step.command.work
            )
            counts = step.has_effect() and (episode.culprit.program in ("git", "gh") or not is_bookkeeping)
        if counts:
            changes[place] = step
    return changes


def _likeliest(fixes: list[Step], error: str) -> list[Step]:
    """Of many changes, the edits to files that the error names, and then the latest."""
    ranked = sorted(fixes, key=lambda step: _is_named(step, error))
    return [step for step in fixes if step in ranked[-MOST_FIXES:]]


def _is_named(step: Step, error: str) -> bool:
    return step.kind == "edit" and step.text.replace("\\", "/").rpartition("/")[2] in error
