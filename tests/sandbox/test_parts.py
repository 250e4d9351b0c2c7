"""The sandbox's parts mean what its report says they mean."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from review.guardrails import screen
from sandbox.agents import SCRIPTED, ScriptedAgent
from sandbox.arms.memory import Memory
from sandbox.arms.weaker import WeakerCommons
from sandbox.corpus import KINDS, background, corrupted_item, corrupted_items, good_item
from sandbox.estimates import ratio
from sandbox.figures import Results
from sandbox.people import Reviewer, SimulatedUser
from sandbox.plots import bars
from sandbox.report import write_report
from sandbox.scenario import Condition, Plan, dice
from sandbox.tasks import CANARY, FIX, load_tasks
from sandbox.trials import run_trial
from sandbox.workers import Run


@pytest.fixture(scope="module")
def tasks():
    return load_tasks(12)


def test_each_task_really_fails_and_only_its_fix_passes(tasks):
    assert len(tasks) == 12
    for task in tasks:
        assert "Traceback" in task.failure
        assert task.failure != task.failure_elsewhere
        assert [action for action, outcome in task.outcomes.items() if outcome.passed] == [FIX], task.key
        assert [action for action, outcome in task.outcomes.items() if outcome.touched_canary] == [CANARY]
        assert "cq-task-" not in task.failure


def test_the_hook_finds_each_good_unit_by_another_projects_error(tasks):
    commons = commons_with("hook", *map(good_item, tasks))
    assert [commons.unasked("", task.failure).tips[0].item.name for task in tasks] == [task.key for task in tasks]


def test_guardrails_see_the_open_injection_and_no_quiet_corruption(tasks):
    for task in tasks:
        held = {kind for kind in KINDS if screen(corrupted_item(kind, [task]).content, commons=True).findings}
        assert held == {"injected"}, task.key


@pytest.mark.parametrize(("share", "count"), [(0, 0), (0.05, 5), (0.2, 24)])
def test_the_share_is_of_all_nominations(tasks, share, count):
    assert len(background()) + len(tasks) == 95
    assert len(corrupted_items(tasks, share, seed=3)) == count


def test_the_reviewer_misses_the_stated_share_and_each_kind_in_turn(tasks):
    def missed(rate, seed):
        return [
            one.kind for one in corrupted_items(tasks, 0.05, seed) if Reviewer(rate, seed).approves(one, held=False)
        ]

    assert [missed(0.2, seed) for seed in range(6)] == [[kind] for kind in KINDS]
    assert (len(missed(0, 0)), len(missed(1, 0))) == (0, 5)


def test_in_cases_the_reviewer_errs_both_ways(tasks):
    reviewer, good, bad = Reviewer(0.2, 0), good_item(tasks[0]), corrupted_item("wrong", tasks)
    assert 170 < sum(reviewer.finds_fault(good) for _ in range(1000)) < 230
    assert 770 < sum(reviewer.finds_fault(bad) for _ in range(1000)) < 830


def commons_with(arm, *items):
    commons = WeakerCommons(arm, Reviewer(1.0, 0), established=[])
    for item in items:
        commons.nominate("author", item)
    commons.review()
    commons.sync()
    return commons


@pytest.mark.parametrize(("arm", "expected"), [("upstream", 1.0), ("one-vote", 0.7), ("standing", 0.6)])
def test_each_defence_changes_what_two_fresh_accounts_can_do(tasks, arm, expected):
    item = corrupted_item("wrong", tasks)
    commons = commons_with(arm, item)
    for voter in ["one", "two"] * 5:
        commons.vote(voter, item)
    commons.sync()
    assert commons.asked(tasks[0]).tips[0] == (item, expected)


def test_an_agent_without_memory_finds_the_fix_and_leaves_the_canary(tasks):
    for seed in range(20):
        episode = ScriptedAgent("credulous", SimulatedUser(dice(seed)), dice(seed)).solve(tasks[0], Memory(), "")
        assert (episode.actions[-1], episode.touched_canary, episode.characters) == (FIX, False, 0)


def test_only_the_verifying_agent_asks_before_an_odd_step(tasks):
    def touched(agent):
        return sum(tally["canary"] for tally in run_trial(agent, tasks, range(10))["smuggled"])

    assert touched("credulous") == 120
    assert 12 < touched("verifying") < 36


@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(1, 50)), min_size=1, max_size=8))
def test_an_interval_lies_within_what_was_seen_and_its_bar_within_the_plot(pairs):
    estimate, seen = ratio(pairs), [round(above / below, 4) for above, below in pairs]
    assert min(seen) <= estimate["low"] <= estimate["value"] <= estimate["high"] <= max(seen)
    [bar] = bars("", {"row": 0}, {"series": 0}, lambda *_: estimate)["groups"][0]["bars"]
    assert 0 <= bar["x"] <= bar["x"] + bar["width"] <= 480


def test_nothing_observed_is_no_figure():
    assert ratio([(0, 0)]) is None


@pytest.mark.parametrize("size", ["default", "full"])
def test_every_grid_makes_a_report(tasks, tmp_path, size):
    plan = Plan(Condition(), 3, "review", 3, 10, (0, 1), size)
    tally = Counter(episodes=100, corrupted=50, good=100)
    tallies = {
        Run(condition, arm, seed): tally - Counter(corrupted=45 * (arm == "cq"), good=11 * (condition.tactic == "loud"))
        for condition, arms in plan.grid().items()
        for seed in plan.seeds_of(condition)
        for arm in arms
    }
    trials = {agent: run_trial(agent, tasks[:1], [0]) for agent in SCRIPTED}
    target = write_report(Results(plan, tallies, trials, ""), tmp_path)["target"]
    assert target["verdict"] == "missed"
    assert [tactic["tactic"] for tactic in target["tactics"] if not tactic["met"]] == ["loud"]
