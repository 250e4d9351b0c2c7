"""What callers are told when the server itself fails."""

import pytest
from django.db import OperationalError, connection
from django.test import Client

from accounts.keys import issue_key


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [(OperationalError, 503, "The database is unavailable"), (ZeroDivisionError, 500, "Try again in a moment")],
)
@pytest.mark.parametrize(
    ("path", "kind"),
    [("/api/v1/sync", "application/json"), ("/oauth/device", "application/json"), ("/write/", "text/html")],
)
def test_a_failure_is_told_in_the_callers_format_without_its_message(author, path, kind, fault, status, words):
    def fail(*query):
        raise fault("zebra")

    key = issue_key(author, None, name="test")
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {key}"})
    client.force_login(author)
    with connection.execute_wrapper(fail):
        reply = client.post(path)
    assert (reply.status_code, reply["Content-Type"].partition(";")[0]) == (status, kind)
    assert ("Retry-After" in reply) == (status == 503)
    assert words in reply.text
    assert "zebra" not in reply.text
