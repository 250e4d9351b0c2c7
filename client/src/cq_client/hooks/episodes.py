"""Follows an agent's steps from a command's failure to the run in which it passes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from cq_client.hooks.calls import Call
    from cq_client.hooks.steps import Step

PATIENCE = 50  # steps after a command's last failure, beyond which its passing says nothing about the fix
LONGEST_EPISODE = 400


class Episode:
    """`steps` runs from the first failure to the pass; `failures` are the places in it where that command failed."""

    def __init__(self, step: Step, culprit: Call) -> None:
        self.steps = [step]
        self.failures = [0]
        self.culprit = culprit

    @property
    def last_failure(self) -> Step:
        return self.steps[self.failures[-1]]

    @property
    def tips(self) -> list[Step]:
        return [self.steps[place] for place in self.failures if self.steps[place].tip]

    def is_forgotten(self) -> bool:
        return len(self.steps) - self.failures[-1] > PATIENCE or len(self.steps) > LONGEST_EPISODE

    def is_failed_again_by(self, culprit: Call) -> bool:
        error = self.last_failure.error
        return culprit.proves(self.culprit, error) or self.culprit.proves(culprit, error)

    def is_passed_by(self, step: Step) -> bool:
        calls = step.command.calls if self.culprit.only_looks() else step.command.work
        if not any(call.proves(suspect, self.last_failure.error) for suspect in self._suspects() for call in calls):
            return False
        # Where nothing has changed, `make | grep name` is a closer look at the failure, though it shows none.
        is_filtered = any(call.program in ("grep", "rg", "head", "tail", "wc") for call in step.command.calls)
        changed = any(other.has_effect() for other in self.steps[self.failures[-1] + 1 : -1])
        return (
            changed
            or not is_filtered
            or step.is_reworded_from(self.last_failure)
            or step.text == self.last_failure.text
        )

    def _suspects(self) -> list[Call]:
        """In `build && test`, an error that says nothing of tests may well be the build's."""
        work, error = self.last_failure.command.work, self.last_failure.error.lower()
        if not self.culprit.only_checks() or any(sign in error for sign in ("test", "assert", "spec", "expect")):
            return [self.culprit]
        return [self.culprit, *(call for call in work if call.only_checks() or call.subcommand == "build")]


def solved_episodes(steps: Iterable[Step]) -> Iterator[Episode]:
    """Each episode as it ends in a pass. Only unsolved recent ones are held, so memory stays flat."""
    unsolved: list[Episode] = []
    for step in _once_each(steps):
        unsolved = [episode for episode in unsolved if not episode.is_forgotten()]
        for episode in unsolved:
            episode.steps.append(step)
        if step.kind == "passed":
            for episode in [episode for episode in unsolved if episode.is_passed_by(step)]:
                unsolved.remove(episode)
                yield episode
        elif step.kind == "failed" and (culprit := step.command.culprit(step.error)):
            if earlier := next((episode for episode in unsolved if episode.is_failed_again_by(culprit)), None):
                earlier.failures.append(len(earlier.steps) - 1)
                earlier.culprit = culprit
            else:
                unsolved.append(Episode(step, culprit))


def _once_each(steps: Iterable[Step]) -> Iterator[Step]:
    """A call is reported twice where a host runs two hosts' hooks, or logs it in two forms."""
    recent: dict[tuple[str, str, str], Step] = {}
    for step in steps:
        key = (step.call, step.kind, step.text)
        if step.call and key in recent:
            recent[key].tip = recent[key].tip or step.tip
            continue
        recent[key] = step
        if len(recent) > PATIENCE:
            del recent[next(iter(recent))]
        yield step
