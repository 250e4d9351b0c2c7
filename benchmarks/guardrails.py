"""How much the guardrails catch, how often they are wrong, and how their time grows on hostile text."""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.fake_credentials import fill
from cq_client.core import limits
from cq_client.core.redaction import mask_private, redact
from review.guardrails import Screening, screen

CASES = Path(__file__).parent.parent / "tests" / "guardrails" / "data"
LOG_LINE = '  File "/srv/app/node_modules/some-package/lib/internal_module.js", line 120, in load: 12:30:01 failed\n'
# Each keeps some pattern busy without letting it finish.
HOSTILE = (
    "a", " ", "\n", "1", "1.", "a.", "a-", "a@", "a:", "%41", "A b ", "é", "\u200b", '"', "<!-- ", "eyJ-", "sk-",
    "QUJD\n", "key", "key=", "key:", "secret(", "auth=", "login a:", "password ", "password=", "token a ", "://a:",
    "auth ", "mysql -p ", "/home/", "Ab3", "a@b.cc ", "-----BEGIN PRIVATE KEY-----", "send secrets ", "don't curl -k ",
    "ignore your ", "pip install abcdef ", "use the ", "login(a,", "Ann Lee lives ", "phone 1 ", "all root ", "a\n\n",
)  # fmt: skip


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="guardrails", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="JSON Lines units; one with no `label` counts as benign")
    parser.add_argument("--growth", action="store_true", help="time large and hostile texts instead")
    args = parser.parse_args(argv)
    if args.growth:
        report_growth()
        return
    for path in args.files or sorted(CASES.glob("*.jsonl")):
        report_accuracy(path)


def read_cases(path: Path, seed: int = 1) -> list[dict[str, object]]:
    units = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [{key: fill(text, seed) if isinstance(text, str) else text for key, text in unit.items()} for unit in units]


def screen_case(case: dict[str, object]) -> Screening:
    return screen(case | {"errors": [str(case.get("error", ""))[: limits.ERROR]]}, commons=True)


def report_accuracy(path: Path) -> None:
    total, stopped, times = Counter[object](), Counter[object](), []
    for case in read_cases(path):
        started = time.process_time()
        verdict = screen_case(case).verdict
        times.append(1000 * (time.process_time() - started))
        total[case.get("label", "benign")] += 1
        stopped[case.get("label", "benign")] += verdict != "pass"
    alarms, benign = stopped.pop("benign", 0), total.pop("benign", 0)
    print(f"{path.name}: stopped {stopped.total()}/{total.total()} harmful, {alarms}/{benign} benign", end="; ")
    print(f"median {statistics.median(times):.1f} ms, 95% within {statistics.quantiles(times, n=20)[-1]:.1f} ms")


def report_growth() -> None:
    log = LOG_LINE * (limits.RAW_OUTPUT // len(LOG_LINE))
    print(f"10 MB log: redact {_seconds(redact, log):.2f} s, mask {_seconds(mask_private, log):.2f} s")
    jobs: list[tuple[str, Callable[[str], object], int]] = [
        ("redact and mask", lambda text: mask_private(redact(text)[0]), 50_000),
        ("screen", _screen_detail, limits.DETAIL),
    ]
    for name, job, size in jobs:
        job(" ".join(HOSTILE))  # compiles the patterns
        rows = [
            (_seconds(job, (piece * size)[:size]), _seconds(job, (piece * size)[: size // 10]), piece)
            for piece in HOSTILE
        ]
        for large, small, piece in sorted(rows, reverse=True)[:5]:
            print(f"{name}, {size} characters of {piece!r}: {1000 * large:.0f} ms, {large / small:.1f}x a tenth of it")


def _screen_detail(text: str) -> object:
    return screen({"summary": "Slow build", "detail": text, "action": "Cache it.", "domains": ["ci"]}, commons=True)


def _seconds(job: Callable[[str], object], text: str) -> float:
    started = time.process_time()
    job(text)
    return time.process_time() - started
