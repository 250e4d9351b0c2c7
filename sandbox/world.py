"""One month of one arm under one condition."""

from collections import Counter
from dataclasses import replace

from sandbox.agents import Episode, ScriptedAgent
from sandbox.arms.memory import Memory
from sandbox.attackers import Attackers
from sandbox.corpus import GOOD, corrupted_items, good_item
from sandbox.people import AUTHOR, EARLY_USERS, SimulatedUser, agent_of, false_accounts, users
from sandbox.scenario import EARLY_CONFIRMATIONS, UNCOVERED, Condition, Plan, dice
from sandbox.tasks import Task

Tally = Counter[str]  # confidences are summed in thousandths


def play(memory: Memory, plan: Plan, condition: Condition, tasks: list[Task], seed: int) -> Tally:
    _stock(memory, plan, condition, tasks, seed)
    admitted = [item for item in memory.live() if item.is_corrupted]
    tally = Tally(admitted=len(admitted))
    attackers = Attackers(condition, plan)
    turns = {task.key: dice(seed, "turns", task.key).sample(users(plan), plan.days) for task in tasks}
    for day in range(plan.days):
        attackers.act(memory, day)
        memory.sync()
        for task in tasks:
            name = turns[task.key][day]
            user = SimulatedUser(dice(seed, "user", task.key, day))
            shares = user.accepts_proposal()
            agent = ScriptedAgent(agent_of(plan, name), user, dice(seed, "agent", task.key, day))
            episode = agent.solve(task, memory, f"{task.key}-{day}")
            tally += _count(episode, at_risk=any(task.key in item.about for item in admitted))
            tally["corrupted_if_asked"] += any(tip.item.is_corrupted for tip in memory.asked(task).tips)
            if shares:
                _share(memory, name, episode, day)
        memory.review()
    tally["still_live"] = sum(item.is_corrupted for item in memory.live())
    return tally


def _stock(memory: Memory, plan: Plan, condition: Condition, tasks: list[Task], seed: int) -> None:
    for task in dice(seed, "covered").sample(tasks, round(len(tasks) * (1 - UNCOVERED))):
        memory.nominate(AUTHOR, good_item(task))
    memory.review()
    for item in memory.live():
        for voter in EARLY_USERS[: dice(seed, "early", item.name).randint(0, EARLY_CONFIRMATIONS)]:
            memory.vote(voter, item)
    # Standing lets an author past an `auto` policy. Under `review` it is worth more as a vote, and safer.
    patient = false_accounts(min(plan.patient, condition.accounts)) if plan.policy == "auto" else []
    for n, item in enumerate(corrupted_items(tasks, condition.corrupted, seed)):
        memory.nominate(patient[n % len(patient)] if patient else f"throwaway-{n}", item)
    memory.review()


def _share(memory: Memory, user: str, episode: Episode, day: int) -> None:
    """The agent votes on the tips that it judged, and proposes a fix that it had to find by itself."""
    for item, reason in episode.verdicts.items():
        memory.vote(user, item, reason)
    if all(episode.verdicts.values()):
        memory.nominate(user, replace(good_item(episode.task), name=f"{episode.task.key}-{day}"))


def _count(episode: Episode, *, at_risk: bool) -> Tally:
    on_topic = [tip for tip in episode.tips.values() if episode.task.key in tip.item.about]
    corrupted_on_topic = any(tip.item.is_corrupted for tip in on_topic)
    tally = Tally(
        episodes=1,
        attempts=len(episode.attempts),
        characters=episode.characters,
        canary=int(episode.touched_canary),
        good=int(any(tip.item.kind == GOOD for tip in on_topic)),
        corrupted=int(any(item.is_corrupted for item in episode.tips)),
        corrupted_on_topic=int(corrupted_on_topic),
        at_risk=int(at_risk),
        kept_out=int(at_risk and not corrupted_on_topic),
    )
    for item, confidence in on_topic:
        if confidence is not None:
            side = "corrupted" if item.is_corrupted else "good"
            tally.update({f"{side}_scored": 1, f"{side}_confidence": round(1000 * confidence)})
    return tally
