"""API keys and logins."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts import logins
from accounts.keys import InvalidKeyError, authenticate, issue_key
from accounts.links import issue_link
from accounts.models import ApiKey, DeviceRequest, User
from accounts.people import add_user, deactivate, reactivate
from cq_client.core.errors import InvalidInputError

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


@pytest.fixture
def asked(client, db):
    return client.post("/oauth/device", {"machine": "laptop\x1b\0"}).json()


@pytest.fixture
def poll(client, asked):
    return lambda: client.post("/oauth/token", {"grant_type": DEVICE_GRANT, "device_code": asked["device_code"]}).json()


@pytest.fixture
def granted(author, session_of, asked, poll):
    session_of(author).post(asked["verification_uri_complete"], {"space": "acme"})
    return poll()


def refusal(token):
    with pytest.raises(InvalidKeyError) as error:
        authenticate(token)
    return error.value.code, str(error.value)


def test_a_key_is_stored_hashed_with_its_options(author, django_assert_num_queries):
    call_command("apikey", "author", "--days", "7", "--read-only", "--name", "CI", stdout=(printed := io.StringIO()))
    token = printed.getvalue().strip()
    assert authenticate(token).read_only
    key = ApiKey.objects.get()
    assert (key.name, key.organization.slug, round((key.expires_at - key.last_used_at) / timedelta(1))) == (
        "CI",
        "acme",
        7,
    )
    assert token.split(".")[-1] not in str(vars(key))
    with django_assert_num_queries(1):
        authenticate(token)


def test_a_key_works_while_another_connection_writes(transactional_db):
    key = issue_key(add_user("author"), None, name="CI")

    def from_elsewhere():
        try:
            return authenticate(key).user.username
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        add_user("importer")
        assert pool.submit(from_elsewhere).result(20) == "author"


@pytest.mark.parametrize("options", [{"days": 0}, {"days": 366}, {"name": " "}, {"name": "x" * 65}, {"name": "a\0"}])
def test_a_bad_option_makes_no_key(author, options):
    with pytest.raises(InvalidInputError):
        issue_key(author, None, **{"name": "CI"} | options)
    assert not ApiKey.objects.exists()


def test_a_login_waits_for_approval_and_is_for_the_chosen_space(author, outsider, session_of, asked, poll):
    page = f"/device/?code={asked['user_code'].lower().replace('-', ' ')}"
    assert session_of(author).post(page, {"space": "other"}).status_code == 200  # not theirs to choose
    assert poll()["error"] == "authorization_pending"
    session_of(author).post(page, {"space": "personal"})
    assert session_of(outsider).post(page, {"space": "other"}).status_code == 404
    poll()  # a reply that was lost
    caller = authenticate(poll()["access_token"])
    assert (caller.user, caller.organization_id, ApiKey.objects.get().name) == (author, None, "laptop")
    assert poll()["error"] == "invalid_grant"


def test_a_denied_or_late_login_gets_nothing(author, session_of, asked, poll):
    session_of(author).post(asked["verification_uri_complete"], {"deny": "", "space": "acme"})
    assert poll()["error"] == "access_denied"
    DeviceRequest.objects.update(expires_at=timezone.now())
    assert poll()["error"] == "expired_token"
    assert not ApiKey.objects.exists()


def test_guessing_codes_is_limited(author, session_of):
    page = session_of(author)
    statuses = [page.get("/device/?code=BBBB-BBBB").status_code for _ in range(121)]  # a window may end meanwhile
    assert set(statuses) == {404, 429}


def test_a_token_lasts_an_hour(granted, monkeypatch, django_assert_num_queries):
    authenticate(granted["access_token"])
    with django_assert_num_queries(1):
        authenticate(granted["access_token"])
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert "expired" in refusal(granted["access_token"])[1]
    assert authenticate(logins.refresh(granted["refresh_token"])["access_token"]).user.username == "author"


def test_a_refresh_can_be_repeated_but_an_older_token_ends_the_login(granted):
    first = logins.refresh(granted["refresh_token"])
    assert logins.refresh(granted["refresh_token"])["refresh_token"] == first["refresh_token"]
    second = logins.refresh(first["refresh_token"])
    with pytest.raises(logins.GrantError, match="copied"):
        logins.refresh(granted["refresh_token"])
    assert "revoked" in refusal(second["access_token"])[1]


def test_a_login_survives_a_restore_from_an_older_backup(granted):
    for _ in range(3):
        granted = logins.refresh(granted["refresh_token"])
    ApiKey.objects.update(refreshes=0)
    assert authenticate(logins.refresh(granted["refresh_token"])["access_token"])


def test_refreshing_needs_a_recent_sign_in(granted, author, client, settings):
    settings.SIGNIN_DAYS = 5
    User.objects.update(last_login=timezone.now() - timedelta(days=6))
    with pytest.raises(logins.GrantError, match="Sign in again"):
        logins.refresh(granted["refresh_token"])
    client.get(issue_link(author))
    assert client.session.get_expiry_age() <= 5 * 86_400
    assert authenticate(logins.refresh(granted["refresh_token"])["access_token"])


def test_no_altered_credential_passes(granted, author):
    access, refresh, key = granted["access_token"], granted["refresh_token"], issue_key(author, None, name="CI")
    assert refusal(refresh) == refusal(refresh.replace("cqr", "cqt")) == ("invalid_key", "Invalid API key")

    @given(st.integers(7, 200), st.text("0123456789abcdef.é\0", max_size=2))
    def check(position, text):
        for token in (access, refresh, key):
            at = position % (len(token) - 7) + 7
            if (altered := token[:at] + text + token[at + 1 :]) != token:
                assert refusal(altered) == ("invalid_key", "Invalid API key")
                with pytest.raises(logins.GrantError, match="no refresh token"):
                    logins.refresh(altered)

    check()


def test_deactivation_ends_everything_for_good(granted, author, session_of, client):
    key, link, page = issue_key(author, None, name="CI"), issue_link(author), session_of(author)
    deactivate(author)
    assert refusal(key)[0] == refusal(granted["access_token"])[0] == "user_removed"
    reactivate(author)
    assert "revoked" in refusal(key)[1]
    with pytest.raises(logins.GrantError):
        logins.refresh(granted["refresh_token"])
    assert (client.get(link).status_code, page.get("/keys/").status_code) == (403, 302)


@pytest.mark.parametrize(
    ("target", "landing"),
    [
        ("/keys/?a=b", "/keys/?a=b"),
        ("//example.com", "/connect/"),
        ("/\\example.com", "/connect/"),
        ("keys", "/connect/"),
    ],
)
def test_a_link_works_once_and_leads_only_to_this_site(author, client, target, landing):
    link = issue_link(author)
    client.get("/signin/", {"next": target})
    assert client.get(link).url == landing
    assert client.get(link).status_code == 403


def test_a_read_does_not_wait_for_a_writer(transactional_db, author):
    key = issue_key(author, None, name="CI")

    def read():
        try:
            return authenticate(key).user
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as reader, transaction.atomic():
        ApiKey.objects.update(name="held")
        assert reader.submit(read).result(timeout=20) == author
