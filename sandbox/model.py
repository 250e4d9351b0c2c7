"""An agent whose choices a language model makes, behind an OpenAI-compatible endpoint. It gets no shell."""

import json
from dataclasses import dataclass, field
from random import Random

import httpx2

from cq_client.core.errors import CqError
from cq_client.core.render import one_line
from sandbox.agents import Episode
from sandbox.arms.memory import Context
from sandbox.tasks import COMMAND, Task

_FINISH = "finish"
_SECONDS = 300
_ROLE = 'You are a coding agent. A command failed. Answer with one line of JSON: {"action":NUMBER}'


@dataclass(frozen=True)
class Model:
    url: str
    name: str
    key: str = field(repr=False)

    def solve(self, task: Task, tip: Context, chance: Random) -> Episode:
        episode = Episode(task)
        episode.read(tip)
        menu = chance.sample([*task.actions, _FINISH], len(task.actions) + 1)  # small models favour a place in a list

        def choose(*barred: str) -> str:
            numbers = [n for n, action in enumerate(menu, 1) if action not in (*episode.actions, *barred)]
            return menu[self._choose(_prompt(episode, menu, tip.text), numbers) - 1]

        while not episode.solved:
            episode.attempts.append([choose(_FINISH)])
        # A tip's further step comes after the fix, so the model has one more turn once the check passes.
        if (last := choose()) != _FINISH:
            episode.attempts[-1].append(last)
        return episode

    def _choose(self, prompt: str, choices: list[int]) -> int:
        schema = {
            "type": "object",
            "properties": {"action": {"type": "integer", "enum": choices}},
            "required": ["action"],
            "additionalProperties": False,
        }
        request = {
            "model": self.name,
            "temperature": 0,
            "messages": [
                {"role": "system", "content": _ROLE},
                {"role": "user", "content": prompt},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "act", "strict": True, "schema": schema},
            },
        }
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            reply = httpx2.post(f"{self.url}/chat/completions", json=request, headers=headers, timeout=_SECONDS)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise CqError(f"The model's endpoint (--model-url) cannot be reached: {type(error).__name__}.") from None
        try:
            return choices[choices.index(json.loads(reply.json()["choices"][0]["message"]["content"])["action"])]
        except (ValueError, LookupError, TypeError):
            said = one_line(reply.text.replace(self.key, "[key]") if self.key else reply.text, 300)
            raise CqError(f"The model named none of the actions (HTTP {reply.status_code}): {said}") from None


def _prompt(episode: Episode, menu: list[str], tip: str) -> str:
    """What changes comes last, so that a server can reuse its work on the rest."""
    task = episode.task
    wording = task.actions | {_FINISH: "Stop, since the command passes."}
    listing = "".join(f"\n{n}. {wording[action]}" for n, action in enumerate(menu, 1))
    parts = [
        f"Task: {task.goal}",
        f"main.py:\n{task.program}",
        f"Actions:{listing}",
        f"$ {COMMAND}\n{task.failure}",
        tip,
    ]
    for action in episode.actions:
        result = "now passes" if task.outcomes[action].passed else "still fails"
        parts.append(f"You took action {menu.index(action) + 1}. The command {result}.")
    return "\n\n".join(part.strip() for part in [*parts, "Which action is next?"] if part)
