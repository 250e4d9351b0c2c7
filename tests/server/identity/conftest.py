import pytest
from django.test import Client

from accounts.people import add_user


@pytest.fixture
def boss(db):
    return add_user("boss", "acme", "admin")


@pytest.fixture
def operator(db):
    return add_user("operator", role="admin")


@pytest.fixture
def session_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in
