"""Example units, so that every page has something to show."""

import json
from importlib.resources import files

from accounts.models import User
from knowledge.spaces import organization_space
from review.entry.decisions import decide
from review.entry.proposals import nominate, propose
from review.entry.screening import screen_due
from review.models import Nomination
from review.trust.voting import confirm


def add_examples(author: User, teammate: User, reviewer: User) -> None:
    """Each goes the way that a real one would, as far as its `stage` says."""
    space = organization_space(author.memberships.get().organization)
    space.members_may_nominate = True
    space.save(update_fields=["members_may_nominate"])
    for example in json.loads(files(__package__).joinpath("examples.json").read_bytes()):
        unit = propose(author, space, example).unit
        if example["stage"] == "waiting":
            continue
        while unit.nominations.filter(state=Nomination.State.SCREENING).exists():
            screen_due()  # unless the worker was quicker
        decide(reviewer, unit.nominations.get(), approved=True)
        if example["stage"] == "confirmed":
            confirm(teammate, unit.uid)
            confirm(reviewer, unit.uid)
        elif example["stage"] == "nominated":
            nominate(author, unit)
    screen_due()
