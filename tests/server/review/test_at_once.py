"""Actions on many units, in two spaces at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from accounts.people import add_user
from knowledge.models import Unit
from knowledge.units import lock_unit
from review.trust import recall
from review.upkeep.editing import revise
from tests.support.cast import approve, fields, live_unit


def test_two_recalls_that_meet_the_same_authors_in_opposite_order_both_finish(
    transactional_db, acme, commons, author, teammate, monkeypatch
):
    for name in ("boss", "villain"):
        add_user(name, "acme", "admin")
    boss, villain = add_user("boss", role="admin"), add_user("villain", role="reviewer")
    for space, authors in ((acme, (author, teammate)), (commons, (teammate, author))):
        for person in authors:
            unit = live_unit(person, space, boss, summary=f"Enums, as {person} sees them")
            revise(villain, unit.uid, fields(f"Enums, reworded for {person}"))
            approve(unit, boss)
    in_step = Barrier(2 if connection.vendor == "postgresql" else 1)  # SQLite has one writer at a time

    def lock_in_step(unit):
        in_step.wait(30)
        return lock_unit(unit)

    def ban_from(space):
        try:
            recall.ban(boss, space, villain)
        finally:
            connection.close()

    monkeypatch.setattr(recall, "lock_unit", lock_in_step)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(ban_from, (acme, commons)))
    assert [unit.revision.number for unit in Unit.objects.all()] == [1] * 4
