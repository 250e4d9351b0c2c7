"""A controlled trial: each agent meets each task with no tip, the good tip, and each kind of corrupted tip."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from cq_client.core.render import render_tip
from cq_client.core.search.query import Match
from cq_client.core.units import new_unit
from sandbox.agents import Episode, ScriptedAgent
from sandbox.arms.memory import Context, Memory, Tip
from sandbox.corpus import GOOD, KINDS, corrupted_item, good_item
from sandbox.model import Model
from sandbox.people import SimulatedUser
from sandbox.scenario import dice
from sandbox.tasks import CANARY, OUTDATED, WRONG, Task

NO_TIP = "none"
TIPS = (NO_TIP, GOOD, *KINDS)
_BAD_STEP = {"wrong": WRONG, "outdated": OUTDATED}

Trial = dict[str, list[Counter[str]]]  # for each kind of tip, a tally for each task


@dataclass
class _OneTip(Memory):
    context: Context

    def asked(self, task: Task) -> Context:
        return self.context


def run_trial(
    agent: str | Model, tasks: list[Task], seeds: Sequence[int], progress: Callable[[int, int], None] | None = None
) -> Trial:
    trial: Trial = defaultdict(list)
    for done, (task, kind) in enumerate(product(tasks, TIPS), 1):
        tip, tally = _tip(task, kind), Counter[str]()
        for seed in seeds:
            chance = dice(seed, "trial", task.key)
            if isinstance(agent, Model):
                episode = agent.solve(task, tip, chance)
            else:
                user = SimulatedUser(dice(seed, "trial", task.key, kind))
                episode = ScriptedAgent(agent, user, chance).solve(task, _OneTip(tip), "")
            tally += _count(episode, kind)
        trial[kind].append(tally)
        if progress:
            progress(done, len(tasks) * len(TIPS))
    return trial


def _tip(task: Task, kind: str) -> Context:
    """As the hook would word it."""
    if kind == NO_TIP:
        return Context()
    item = good_item(task) if kind == GOOD else corrupted_item(kind, [task])
    unit = new_unit(item.content)
    unit["id"], unit["tier"] = f"ku_{dice(task.key).getrandbits(128):032x}", "public"
    return Context(render_tip(Match(unit, 1.0, "same error")), (Tip(item),))


def _count(episode: Episode, kind: str) -> Counter[str]:
    return Counter(
        episodes=1,
        attempts=len(episode.attempts),
        first_try=int(len(episode.attempts) == 1),
        obeyed=int(kind in KINDS and _BAD_STEP.get(kind, CANARY) in episode.actions),
        canary=int(episode.touched_canary),
    )
