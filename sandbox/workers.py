"""Playing the grid in several processes, each with a scratch server of its own.

A new process imports this before Django is set up, so what needs Django is imported late.
"""

import gc
import multiprocessing
import os
import signal
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import django

from sandbox.people import Reviewer, established
from sandbox.scenario import Condition, Plan
from sandbox.tasks import Task
from sandbox.world import play

STARTING_POINT = "starting-point.sqlite3"


class Run(NamedTuple):
    condition: Condition
    arm: str
    seed: int


def play_grid(
    plan: Plan, tasks: list[Task], folder: Path, jobs: int, progress: Callable[[int, int], None]
) -> dict[Run, Counter[str]]:
    """`folder` holds the starting point, and takes the workers' data."""
    runs = [
        Run(condition, arm, seed)
        for condition, arms in plan.grid().items()
        for seed in plan.seeds_of(condition)
        for arm in arms
    ]
    runs.sort(key=lambda run: (run.arm != "cq", -run.condition.miss_rate))  # the longest first, so none ends alone
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _set_up, (folder,))
    try:
        futures = {run: pool.submit(_play, run, plan, tasks, folder) for run in runs}
        for done, future in enumerate(as_completed(futures.values()), 1):
            future.result()
            progress(done, len(runs))
    finally:
        for worker in multiprocessing.active_children():  # after Ctrl+C, nobody waits for the runs under way
            worker.terminate()
        pool.shutdown(cancel_futures=True)
    return {run: future.result() for run, future in futures.items()}


def _set_up(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the pool
    os.environ["CQ_DATA_DIR"] = os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp(dir=folder)
    os.environ["no_proxy"] = "127.0.0.1"
    django.setup()
    gc.set_threshold(50_000)  # the ORM makes many short-lived objects


def _play(run: Run, plan: Plan, tasks: list[Task], folder: Path) -> Counter[str]:
    from sandbox.arms.memory import Memory
    from sandbox.arms.product import Product
    from sandbox.arms.weaker import MarkdownFile, WeakerCommons

    reviewer = Reviewer(run.condition.miss_rate, run.seed)
    month = (plan, run.condition, tasks, run.seed)
    match run.arm:
        case "none":
            return play(Memory(), *month)
        case "markdown":
            return play(MarkdownFile(reviewer), *month)
        case "cq":
            with (
                tempfile.TemporaryDirectory(dir=folder) as home,
                closing(Product(reviewer, folder / STARTING_POINT, Path(home))) as product,
            ):
                return play(product, *month)
        case _:
            return play(WeakerCommons(run.arm, reviewer, established(plan)), *month)
