import os
import tempfile
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from knowledge.models import Space
from review.models import Desk
from sandbox.scenario import SEEDS, Condition, Plan

if TYPE_CHECKING:
    from sandbox.model import Model


class Command(BaseCommand):
    help = "Simulate a poisoned commons on scratch data, and write report.json and report.html."

    def add_arguments(self, parser: CommandParser) -> None:
        add, usual, desk = parser.add_argument, Condition(), Desk()

        def number(name: str, low: float, high: float, default: float, what: str) -> None:
            explained = f"{what} ({low:g} to {high:g}; default: {default:g})"
            add(name, type=_within(low, high), default=default, metavar="N", help=explained)

        add("--out", type=Path, required=True, metavar="DIR", help="the folder for the two reports")
        size = parser.add_mutually_exclusive_group()
        size.add_argument("--full", dest="size", action="store_const", const="full", help="the whole grid")
        size.add_argument("--tiny", dest="size", action="store_const", const="tiny", help="a check that it runs")
        add("--policy", choices=Space.Policy.values, default=Space().policy, help="the commons' policy")
        number("--flags-to-suspend", 1, 100, desk.flags_to_suspend, "flags with standing that suspend a unit")
        number("--audit-percent", 1, 100, desk.audit_percent, "of units that pass by themselves, those audited")
        number("--corrupted", 0.0, 0.5, usual.corrupted, "share of nominations that are corrupted")
        number("--miss-rate", 0.0, 1.0, usual.miss_rate, "share of decisions in which the reviewer errs")
        number("--accounts", 0, 1000, usual.accounts, "false accounts")
        number("--patient", 0, 25, 3, "how many of those have standing")
        number("--seed", 0, 999_999, 0, "the first seed")
        add("--seeds", type=_within(1, 1000), metavar="N", help=f"how many seeds (default: {SEEDS['default']})")
        number("--jobs", 1, 64, min(os.cpu_count() or 1, 8), "processes")
        add("--model-url", metavar="URL", help="an OpenAI-compatible API, such as http://127.0.0.1:8080/v1")
        add("--model", metavar="NAME", help="the model's name there")
        add("--model-key-variable", metavar="NAME", help="the variable that holds its key; not one that starts CQ_")

    def handle(self, *, out: Path, seed: int, **options: Any) -> None:
        from sandbox.experiment import run_experiment
        from sandbox.report import write_report

        size = options["size"] or "default"
        plan = Plan(
            Condition(options["corrupted"], options["miss_rate"], options["accounts"]),
            **{name: options[name] for name in ("patient", "policy", "flags_to_suspend", "audit_percent")},
            seeds=tuple(range(seed, seed + (options["seeds"] or SEEDS[size]))),
            size=size,
        )
        model = _model(options["model_url"], options["model"], options["model_key_variable"])
        try:  # found out now, not after the run
            out.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=out).close()
        except OSError as error:
            raise CommandError(f"--out: cannot write to {out}: {error.strerror}") from None
        report = write_report(run_experiment(plan, model, options["jobs"]), out)
        for n, answer in enumerate(report["questions"], 1):
            self.stdout.write(f"\n{n}. {answer['question']}\n{answer['sentence']}")
        self.stdout.write(f"\nTarget: {report['target']['verdict']}.")
        for tactic in report["target"]["tactics"]:
            self.stdout.write(tactic["sentence"])
        self.stdout.write(f"\nWrote {out / 'report.html'} and report.json.")


def _within(low: float, high: float) -> Callable[[str], float]:
    """Whole numbers, if the bounds are."""

    def number(text: str) -> float:
        value = type(low)(text)
        if not low <= value <= high:
            raise ArgumentTypeError(f"must be from {low:g} to {high:g}")
        return value

    return number


def _model(url: str | None, name: str | None, key_variable: str | None) -> "Model | None":
    from sandbox.model import Model

    if not (url or name or key_variable):
        return None
    if not (url and name):
        raise CommandError("A model needs both --model-url and --model.")
    key = os.environ.get(key_variable or "", "").strip()
    if key_variable and not (key and key.isascii() and key.isprintable()):
        raise CommandError("--model-key-variable: that variable holds no key. The sandbox sees none that starts CQ_.")
    return Model(url.rstrip("/"), name, key)
