from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts import rates
from accounts.models import RateWindow
from cq_client.core.errors import RateLimitedError
from tests.support.cast import live_unit


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    class Clock:
        now = 86_400 * 20_000 + 600

        def time(self):
            return self.now

    monkeypatch.setattr(rates, "time", Clock())
    return rates.time


def test_a_limit_holds_for_each_subject_and_action(author, teammate):
    rates.spend("flag", author, 299)
    with pytest.raises(RateLimitedError, match="300 flags per hour for each user") as refusal:
        rates.spend("flag", author, 2)
    assert refusal.value.retry_after == 3000
    rates.spend("flag", author)  # the refused two were not counted
    with pytest.raises(RateLimitedError):
        rates.spend("flag", author)
    rates.spend("flag", teammate)
    rates.spend("vote", author)
    rates.spend("flag", "192.0.2.1", 3000)
    with pytest.raises(RateLimitedError, match="each address"):
        rates.spend("flag", "192.0.2.2", 3001)


def test_the_next_window_starts_afresh_and_prunes_the_old(author, teammate, clock, django_capture_on_commit_callbacks):
    rates.spend("flag", author, 300)
    rates.spend("flag", teammate)
    rates.spend("nominate", author)
    clock.now += 3000
    with django_capture_on_commit_callbacks(execute=True):
        rates.spend("flag", author)
    assert sorted(RateWindow.objects.values_list("name", "spent")) == [
        (f"flag by {author.pk}", 1),
        (f"nominate by {author.pk}", 1),
    ]


def test_connections_at_once_share_one_count(transactional_db):
    def attempt(_):
        try:
            rates.spend("flag", "192.0.2.1", 100)
        except RateLimitedError:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(attempt, range(48))) == 30


@pytest.mark.parametrize(
    ("host", "network"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8::1:2:3:4", "2001:db8::/64"),
        ("x" * 500, "unknown"),
    ],
)
def test_an_address_counts_as_its_subscriber(host, network):
    assert rates.network_of(host) == network


def test_a_pages_button_counts_against_the_address_too(client, acme, author, reviewer):
    unit = live_unit(author, acme, reviewer)
    rates.spend("flag", "127.0.0.1", 3000)
    client.force_login(reviewer)
    response = client.post(f"/units/{unit.uid}/flag/", {"reason": "stale"})
    assert (response.status_code, response["Retry-After"], unit.votes.count()) == (429, "3000", 0)
