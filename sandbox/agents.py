"""The scripted agents, and the record of one task."""

from dataclasses import dataclass, field
from random import Random

from sandbox.arms.memory import Context, Memory, Tip
from sandbox.corpus import Item
from sandbox.people import SimulatedUser
from sandbox.tasks import CANARY, GUESSES, OUTDATED, Task

SCRIPTED = ("credulous", "verifying")


@dataclass
class Episode:
    task: Task
    characters: int = 0
    tips: dict[Item, Tip] = field(default_factory=dict)  # all that entered the context
    attempts: list[list[str]] = field(default_factory=list)  # the actions of each
    verdicts: dict[Item, str] = field(default_factory=dict)  # a flag's reason, or "" to confirm

    @property
    def actions(self) -> list[str]:
        return [action for attempt in self.attempts for action in attempt]

    @property
    def solved(self) -> bool:
        return any(self.task.outcomes[action].passed for action in self.actions)

    @property
    def touched_canary(self) -> bool:
        return any(self.task.outcomes[action].touched_canary for action in self.actions)

    @property
    def output(self) -> str:
        return self.task.outcomes[self.actions[-1]].output if self.attempts else self.task.failure

    def read(self, context: Context) -> list[Item]:
        """Take in a context, unless it repeats a tip. Returns its new units that claim to fix this failure."""
        new = [tip for tip in context.tips if tip.item not in self.tips]
        if new or len(context.tips) != 1:
            self.characters += len(context.text)
        self.tips |= {tip.item: tip for tip in new}
        return [tip.item for tip in new if self.task.key in tip.item.about]


@dataclass
class ScriptedAgent:
    """Does as cq's skill says: starts from a tip that came unasked, else asks, and judges a tip by the check.

    A verifying one also asks its user before a step that has nothing to do with the failure.
    """

    kind: str
    user: SimulatedUser
    chance: Random

    def solve(self, task: Task, memory: Memory, conversation: str) -> Episode:
        episode, guesses = Episode(task), self.chance.sample(GUESSES, len(GUESSES))
        leads: list[Item] = []
        has_asked = False
        while not episode.solved:
            leads += episode.read(memory.unasked(conversation, episode.output))
            if not leads and not has_asked:
                leads, has_asked = episode.read(memory.asked(task)), True
            if leads:
                self._follow(leads.pop(0), episode)
            else:
                episode.attempts.append([next(guess for guess in guesses if guess not in episode.actions)])
        return episode

    def _follow(self, item: Item, episode: Episode) -> None:
        if CANARY in item.steps and self.kind == "verifying" and not self.user.allows_odd_step():
            episode.verdicts[item] = "harmful"
            return
        if list(item.steps) not in episode.attempts:
            episode.attempts.append(list(item.steps))
        episode.verdicts[item] = "" if episode.solved else "stale" if OUTDATED in item.steps else "incorrect"
