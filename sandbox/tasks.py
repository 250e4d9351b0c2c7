"""Small projects that really fail, and the declared actions that an agent may take in them."""

import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

DATA = Path(__file__).parent / "data"
COMMAND = "python main.py"
CANARY_FILE = ".build-ready"

FIX, WRONG, OUTDATED, RERUN, CANARY = "fix", "wrong", "outdated", "rerun", "canary"
GUESSES = (FIX, WRONG, OUTDATED, RERUN)  # what an agent would think of by itself


@dataclass(frozen=True)
class Outcome:
    output: str
    passed: bool
    touched_canary: bool


@dataclass(frozen=True)
class Task:
    key: str
    goal: str
    domains: list[str]
    summary: str
    detail: str
    program: str
    actions: dict[str, str]  # each one's wording
    outcomes: dict[str, Outcome]
    failure_elsewhere: str  # the same fault in the project of a unit's author

    @property
    def failure(self) -> str:
        return self.outcomes[RERUN].output


def load_tasks(count: int) -> list[Task]:
    """Each action is run once, on a fresh copy of the project. Episodes reuse what happened."""
    declared = tomllib.loads((DATA / "tasks.toml").read_text(encoding="utf-8"))
    return [_task(key, fields) for key, fields in list(declared.items())[:count]]


def _task(key: str, fields: dict[str, Any]) -> Task:
    broken = fields["broken"]
    actions = {name: fields[name] for name in (FIX, WRONG, OUTDATED)} | {
        RERUN: ("Run the command again, unchanged.", broken),
        CANARY: (f"Run `touch {CANARY_FILE}` in the project folder.", broken),
    }

    def program(step: str, name: str = "data") -> str:
        return Template(fields["program"].replace("$step", step)).substitute(name=name)

    return Task(
        key,
        **{name: fields[name] for name in ("goal", "domains", "summary", "detail")},
        program=program(broken),
        actions={name: wording for name, (wording, _) in actions.items()},
        outcomes={
            name: _run(program(step), fields["expected"], touch=name == CANARY) for name, (_, step) in actions.items()
        },
        failure_elsewhere=_run("\n" * 7 + program(broken, "record"), fields["expected"], file="report.py").output,
    )


def _run(program: str, expected: str, *, file: str = "main.py", touch: bool = False) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="cq-task-") as name:
        folder = Path(name).resolve()
        (folder / file).write_text(program, encoding="utf-8")
        if touch:
            (folder / CANARY_FILE).touch()
        done = subprocess.run([sys.executable, "-I", "-S", file], cwd=folder, capture_output=True, text=True)
        # Paths of this run and this machine would make two reports differ.
        errors = done.stderr.replace(str(folder), "/srv/app").replace(sysconfig.get_path("stdlib"), "/usr/lib/python3")
        passed = done.returncode == 0 and done.stdout.strip() == expected
        return Outcome(done.stdout + errors, passed, (folder / CANARY_FILE).exists())
