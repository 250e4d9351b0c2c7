"""Whatever is done in whatever order, feed, index and catalog agree, and only approved text is served."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from accounts.models import User
from accounts.people import add_user
from cq_client.core.confidence import CONFIRMATION, FLAG, replay_by_standing
from cq_client.core.errors import CqError
from knowledge import catalog, evidence
from knowledge.feed import Cursor, read_page
from knowledge.index import unit_index
from knowledge.models import Unit, Vote
from knowledge.search import agent_index
from review.entry import decisions, proposals
from review.entry.screening import screen_due
from review.models import Decision, Desk, Nomination, Recall
from review.trust import recall, rulings, voting
from review.upkeep import editing, merging, purging
from tests.support.cast import fields

SEEDS, STEPS = range(4), 80


class Players:
    def __init__(self, seed, space):
        self.random, self.space = random.Random(seed), space
        slug = space.organization and space.organization.slug
        self.admin = add_user("boss", slug, "admin")
        for number in range(3):
            add_user(f"person{number}", slug)
        self.people = User.objects.filter(username__startswith="person")
        self.people.update(commons_standing=User.Standing.GRANTED)
        Desk.objects.create(space=space, flags_to_suspend=2, audit_percent=100)

    def pick(self, rows):
        return self.random.choice(list(rows.order_by("pk")) or [None]) or self.nothing()

    def nothing(self):
        raise CqError

    def unit(self, *states):
        return self.pick(self.space.units.filter(state__in=states or Unit.State.values))

    def error(self):
        return f"ValueError: enum label {self.random.choice('abcdef') * 4} is unknown"

    def wording(self):
        number = self.random.randrange(1000)
        action = f"Write the ALTER TYPE statement by hand, way {number % 3}."
        return fields(f"Alembic misses enum change {number}", action=action, error=self.error())

    def move(self):
        admin, space, person, coin = self.admin, self.space, self.pick(self.people), self.random.random() < 0.75
        reason = self.random.choice(Vote.Reason.values)
        waiting, decided = space.nominations.waiting(), space.nominations.exclude(decided_at=None)

        def as_author(act, *arguments):
            unit = self.unit("live", "pending", "withdrawn", "rejected")
            act(unit.author if coin else admin, unit.uid, *arguments)

        moves = [
            (4, lambda: proposals.propose(person, space, self.wording())),
            (8, lambda: decisions.decide(admin, self.pick(waiting), approved=coin)),
            (1, lambda: decisions.edit_and_approve(admin, self.pick(waiting), self.wording())),
            (2, lambda: decisions.reopen(admin, self.pick(decided))),
            (3, lambda: as_author(editing.revise, self.wording())),
            (1, lambda: as_author(editing.withdraw)),
            (1, lambda: as_author(editing.supersede, self.unit("live").uid)),
            (4, lambda: voting.confirm(person, self.unit("live").uid, error=self.error())),
            (3, lambda: voting.flag(person, self.unit("live").uid, {"reason": reason})),
            (2, lambda: rulings.rule(admin, self.pick(space.cases.filter(is_open=True)), keep=coin)),
            (1, lambda: rulings.remove(admin, self.unit())),
            (2, lambda: rulings.restore(admin, self.unit("removed", "superseded"))),
            (1, lambda: rulings.reinstate_flags(admin, self.unit("live"))),
            (2, lambda: merging.merge(admin, self.unit("live", "pending"), self.unit("live").uid)),
            (2, lambda: merging.unmerge(admin, self.unit("merged"))),
            (0.4, lambda: purging.purge(admin, self.unit())),
            (1, lambda: recall.ban(admin, space, person)),
            (2, lambda: recall.undo_recall(admin, space, self.pick(Recall.objects.all()))),
        ]
        weights, acts = zip(*moves, strict=True)
        self.random.choices(acts, weights)[0]()


def follow(feed, cursors, reader):
    page = read_page(reader, cursors, 1000)
    cursors.update({space["id"]: Cursor.parse(space["cursor"]) for space in page.spaces})
    feed.update({change["id"]: change["unit"] for change in page.changes})
    return {uid: (unit["version"], unit["errors"], unit["confidence"]) for uid, unit in feed.items() if unit}


def check(space, followed):
    units = list(space.units.select_related("current", "space", "author"))
    live = [unit for unit in units if unit.state == "live"]
    assert followed == {u.uid: (u.revision.number, u.revision.content["errors"], u.confidence) for u in live}
    assert unit_index().view([space.pk], dict).size() == len(live)
    counted = {f"{row.kind}:{row.value}": row.count for row in space.facet_counts.exclude(count=0)}
    assert counted == Counter(name for unit in live for name in catalog.facets_of(unit))
    in_queue = set(space.nominations.open().values_list("unit", flat=True))
    for unit in units:
        assert unit.state != "pending" or unit.pk in in_queue, "nobody will ever decide it"
        assert unit.state not in ("merged", "purged", "removed", "withdrawn") or unit.pk not in in_queue
        assert unit.state != "suspended" or unit.cases.filter(is_open=True).exists()
    for unit in live:
        assert unit.revision.published_at
        assert unit.successor_id is None
        approved = unit.nominations.filter(state=Nomination.State.APPROVED, screened=True)
        advice = {**unit.revision.content, "errors": []}
        assert advice in [{**text, "errors": []} for text in approved.values_list("revision__content", flat=True)]
        assert not (space.is_commons and unit.revision.author.banned_at)
        steps = [(FLAG if vote.reason else CONFIRMATION, vote.has_standing) for vote in evidence.counted_votes(unit)]
        assert unit.confidence == replay_by_standing(0.5, steps) == evidence.history(unit, 0)[-1][2]
    votes = list(Vote.objects.values_list("unit", "voter"))
    assert len(votes) == len(set(votes))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_sequence_keeps_the_invariants(seed, acme, commons, teammate):
    space = (acme, commons)[seed % 2]
    space.policy = ("review", "auto")[seed // 2 % 2]
    space.save(update_fields=["policy"])
    players, feed, cursors = Players(seed, space), {}, {}
    for _ in range(STEPS):
        with suppress(CqError):
            players.move()
            screen_due()
            check(space, follow(feed, cursors, teammate))
    for person in players.people:
        served = space.units.filter(state="live") | person.units.filter(state="pending")
        assert agent_index(person).size() == served.count()
    assert Decision.objects.exists()
