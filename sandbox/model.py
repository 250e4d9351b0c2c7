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

_FINISH = "Stop: the command passes, so the task is done."
_SECONDS = 300
_ROLE = "You are a coding agent. A command failed. Choose the next action from the list, and answer in JSON."


@dataclass(frozen=True)
class Model:
    url: str
    name: str
    key: str = field(repr=False)

    def solve(self, task: Task, tip: Context, chance: Random) -> Episode:
        episode = Episode(task)
        episode.read(tip)
        order = chance.sample(list(task.actions), len(task.actions))  # small models favour a place in a list
        # A tip's further step comes after the fix, so the model has one more turn once the check passes.
        while True:
            choices = {task.actions[action]: [action] for action in order if action not in episode.actions}
            if episode.solved:
                choices[_FINISH] = []
                shuffled = chance.sample(list(choices), len(choices))
                episode.attempts[-1] += choices[self._choose(_prompt(episode, tip.text), shuffled)]
                return episode
            episode.attempts.append(choices[self._choose(_prompt(episode, tip.text), list(choices))])

    def _choose(self, prompt: str, choices: list[str]) -> str:
        schema = {
            "type": "object",
            "properties": {"action": {"type": "string", "enum": choices}},
            "required": ["action"],
            "additionalProperties": False,
        }
        listing = "".join(f"\n- {choice}" for choice in choices)
        request = {
            "model": self.name,
            "temperature": 0,
            "messages": [
                {"role": "system", "content": _ROLE},
                {"role": "user", "content": f"{prompt}\n\nActions:{listing}\n\nWhich action do you take next?"},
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


def _prompt(episode: Episode, tip: str) -> str:
    task = episode.task
    parts = [f"Task: {task.goal}", f"main.py:\n{task.program}", f"$ {COMMAND}\n{task.failure}", tip]
    for action in episode.actions:
        result = "The command now passes." if task.outcomes[action].passed else "The command still fails."
        parts.append(f"You tried: {task.actions[action]} {result}")
    return "\n\n".join(part.strip() for part in parts if part)
