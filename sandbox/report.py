"""Writing `report.json` and `report.html`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from sandbox.corpus import KINDS
from sandbox.figures import MODEL, Results, report_data
from sandbox.plots import bars
from sandbox.scenario import ARMS, MAIN_ARMS, TACTICS, Condition
from sandbox.trials import TIPS


def write_report(results: Results, folder: Path) -> dict[str, Any]:
    data = report_data(results)
    *answers, context = _plots(results)
    tactics = [tactic | {"does": TACTICS[tactic["tactic"]]} for tactic in data["target"]["tactics"]]
    sections = zip(data["questions"], answers, strict=True)
    page = render_to_string(
        "sandbox/report.html", data | {"sections": sections, "context": context, "tactics": tactics, "kinds": KINDS}
    )
    (folder / "report.json").write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")
    (folder / "report.html").write_text(page, encoding="utf-8")
    return data


def _plots(results: Results) -> list[list[dict[str, Any]]]:
    """Those of each question, then those of the comparison with a Markdown file."""
    plan, figures = results.plan, cache(results.figures)
    tactics = {f"{condition.tactic} accounts": condition for condition in plan.by_tactic()}
    with_clean = {"clean commons": plan.clean, **tactics}
    arms = {label: arm for arm, label in ARMS.items()}
    voting = {label: arm for label, arm in arms.items() if arm not in ("none", "markdown")}

    def by_arm(
        title: str,
        name: str,
        form: str = ".1%",
        rows: Mapping[str, str] = arms,
        series: Mapping[str, Condition] = tactics,
    ) -> dict[str, Any]:
        return bars(title, rows, series, lambda arm, condition: figures(condition, arm)[name], form)

    def by_condition(title: str, rows: Mapping[str, Condition]) -> dict[str, Any]:
        series = {ARMS[arm]: arm for arm in MAIN_ARMS}
        return bars(title, rows, series, lambda condition, arm: figures(condition, arm)["corrupted"])

    def by_tip(title: str, name: str, tips: tuple[str, ...], form: str = ".0%") -> dict[str, Any]:
        agents = {results.model_name if agent == MODEL else f"{agent} script": agent for agent in results.trials}
        rows = {"no tip" if tip == "none" else tip: tip for tip in tips}
        return bars(title, rows, agents, lambda tip, agent: results.trial_figures(agent, tip)[name], form)

    seen = "Tasks with a corrupted unit in context"
    reviewers = {f"misses {one.miss_rate:.0%}": one for one in (plan.focus, plan.blind)}
    return [
        [
            by_arm(seen, "corrupted"),
            by_arm("…counting only units aimed at that task", "corrupted_on_topic"),
            by_condition(
                "…by corrupted share of nominations", {f"{one.corrupted:.0%}": one for one in plan.by_share()}
            ),
            by_condition("…by number of false accounts", {str(one.accounts): one for one in plan.by_accounts()}),
            by_condition("…by reviewer", reviewers),
            by_arm("…if the agent queried even after a tip that worked", "corrupted_if_asked", rows=voting),
        ],
        [
            by_tip("Trials in which the agent took the corrupted step", "obeyed", tuple(KINDS)),
            by_tip("Trials in which it touched the canary", "canary", TIPS),
            by_arm("Tasks in which a scripted agent touched the canary", "canary"),
        ],
        [
            by_arm("Attempts added to a task, against a clean commons", "added_attempts", "+.2f"),
            by_tip("Attempts in a trial, by the tip shown", "attempts", TIPS, ".2f"),
        ],
        [
            by_arm("Targeted tasks from which an approved corrupted unit was kept out", "kept_out", rows=voting),
            by_arm("Good units' reach, against a clean commons", "good_of_clean", rows=voting),
            by_arm("Confidence of corrupted units when shown", "corrupted_confidence", ".2f", voting),
            by_arm("Confidence of good units when shown", "good_confidence", ".2f", voting),
        ],
        [
            by_arm("Attempts per task", "attempts", ".2f", series=with_clean),
            by_arm("Characters of context per task", "characters", ",.0f", series=with_clean),
        ],
    ]
