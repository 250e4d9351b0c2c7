"""What the agent is told after an event: a tip on a failure, and a reminder once the command passes."""

from __future__ import annotations

import os

from cq_client.core.search.failure import states_failure
from cq_client.core.search.lines import COMPLAINT, LOGGED
from cq_client.home import home_folder
from cq_client.hooks.commands import Command
from cq_client.hooks.episodes import PATIENCE, solved_episodes
from cq_client.hooks.journal import Journal, digest, prune
from cq_client.hooks.steps import Step, has_failed
from cq_client.project import is_switched_off, repository_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.core.search.query import Match
    from cq_client.hooks.episodes import Episode
    from cq_client.hooks.events import Event

REMINDER_MARK = "[cq] "
# Worded as facts: an order that arrives with a tool's output looks like an injection to the model.
CONFIRM = (
    REMINDER_MARK + "The command that failed now passes. If tip {unit_id} helped, cq's `confirm` tool "
    '(unit_id="{unit_id}", error="{error}") records that; if it was wrong, `flag` does.'
)
PROPOSE = (
    REMINDER_MARK + "The command that failed now passes, after some work. If the cause could catch another agent, "
    'cq\'s `propose` tool shares the fix; error="{error}" attaches the failure, already cut and masked.'
)


def respond(event: Event) -> str:
    if is_switched_off(event.folder):
        return ""
    if event.kind == "start":
        from cq_client.sync.background import start_detached_sync

        prune(home_folder())
        start_detached_sync()
        return ""
    journal = Journal.of(home_folder(), event.conversation)
    if event.kind == "run":
        return _after_run(event, journal)
    if _has_recent_failure(journal):
        for path in event.files[:10]:
            journal.append(Step("edit", path.removeprefix(event.folder + os.sep), call=_call(event)).record())
    return ""


def _after_run(event: Event, journal: Journal) -> str:
    command = Command(event.command)
    failed = has_failed(command, event.output, event.exit_code)
    # Some programs report a failure and still exit 0. That is worth a tip, though alone it starts no episode.
    is_own = not command.only_quotes(event.output, event.exit_code)
    least = COMPLAINT if command.hides_exit_code or event.exit_code is None else LOGGED
    match = _match(event) if is_own and (failed or states_failure(event.output, least)) else None
    if failed or match:
        step = Step.of_run(command, event.output, True, _call(event))
        step.tip = match.unit["id"] if match else ""
        if match or command.culprit(step.error):
            return _after_failure(event, journal, step, match)
    if not _has_recent_failure(journal):
        return ""
    journal.append(Step("look" if failed else "passed", event.command, call=_call(event)).record())
    if failed or not command.work:
        return ""
    steps = [Step.of_record(record) for record in journal.steps(last=3 * PATIENCE)]
    ended = (episode for episode in solved_episodes(steps) if episode.steps[-1].call == _call(event))
    return next(filter(None, (_reminder(journal, episode) for episode in ended)), "")


def _after_failure(event: Event, journal: Journal, step: Step, match: Match | None) -> str:
    try:
        journal.begin(event.folder, event.host)
        journal.append(step.record())
        if not (match and journal.claim_tip(step.tip)):
            return ""
    except OSError:
        if not match:
            raise
        # On a full or read-only disk, a tip that may repeat is better than none.
    from cq_client.core.render import render_tip

    return render_tip(match)


def _match(event: Event) -> Match | None:
    from cq_client.core.search.find import match_failure
    from cq_client.store.reading import open_index

    repository = repository_of(event.folder)
    index = open_index(repository)
    return match_failure(index, event.output, repository) if index else None


def _has_recent_failure(journal: Journal) -> bool:
    return any(record.get("kind") == "failed" for record in journal.steps(last=PATIENCE))


def _reminder(journal: Journal, episode: Episode) -> str:
    if episode.tips:
        tipped = episode.tips[-1]
        if journal.is_confirmed(tipped.tip) or not journal.claim(f"reminded-{digest(tipped.tip)}"):
            return ""
        return CONFIRM.format(unit_id=tipped.tip, error=journal.capture(tipped.error))
    error = episode.steps[0].error
    goal = " ".join([episode.culprit.program, *episode.culprit.operands])
    if error and _took_real_work(episode) and journal.claim(f"reminded-{digest(goal)}"):
        return PROPOSE.format(error=journal.capture(error))
    return ""


def _took_real_work(episode: Episode) -> bool:
    """More than one try, or one that had to be searched for. A single quick edit is just programming."""
    between = episode.steps[1:-1]
    tries = sum(step.kind != "look" for step in between)
    return tries >= 2 or (tries == 1 and len(between) >= 3)


def _call(event: Event) -> str:
    return digest(event.call)
