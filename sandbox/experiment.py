"""The whole experiment, from a plan to its results."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from django.conf import settings

from sandbox.agents import SCRIPTED
from sandbox.arms.scratch import save_starting_point
from sandbox.figures import MODEL, Results
from sandbox.model import Model
from sandbox.scenario import Plan
from sandbox.tasks import load_tasks
from sandbox.trials import Trial, run_trial
from sandbox.workers import STARTING_POINT, play_grid


def run_experiment(plan: Plan, model: Model | None, jobs: int) -> Results:
    tasks = load_tasks(plan.tasks)
    trials: dict[str, Trial] = {agent: run_trial(agent, tasks, plan.seeds) for agent in SCRIPTED}
    if model:  # before the long part, so that a wrong address fails at once
        trials[MODEL] = run_trial(model, tasks, plan.seeds[:1], partial(_show_progress, "Trials with the model"))
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as name:
        save_starting_point(plan, Path(name, STARTING_POINT))
        tallies = play_grid(plan, tasks, Path(name), jobs, partial(_show_progress, "Simulated months"))
    return Results(plan, tallies, trials, model.name if model else "")


def _show_progress(what: str, done: int, total: int) -> None:
    """One line that changes on a terminal, and ten lines in a log."""
    if sys.stderr.isatty():
        print(f"\r{what}: {done} of {total}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done == 1 or 10 * done // total > 10 * (done - 1) // total:
        print(f"{what}: {done} of {total}", file=sys.stderr, flush=True)
