import pytest

from accounts.models import User
from accounts.people import add_user
from review.trust.reputation import set_standing
from tests.support.cast import live_unit


@pytest.fixture
def unit(acme, author, reviewer):
    return live_unit(author, acme, reviewer)


@pytest.fixture
def public_unit(commons, author, commons_reviewer):
    return live_unit(author, commons, commons_reviewer)


@pytest.fixture
def established(commons, commons_reviewer):
    """Three people with standing in the commons."""
    people = [add_user(f"established{number}") for number in range(3)]
    for person in people:
        set_standing(commons_reviewer, commons, person, User.Standing.GRANTED)
    return people


@pytest.fixture
def operator(db):
    return add_user("operator", role="admin")
