"""Servers that fail, refuse, limit and mislead."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cq_client import Client
from cq_client.sync import exchange
from tests.support.stand_ins import DROP, HANG, Feed, StandIn, closed_port, fix, served_unit

PAGE = (200, b"<html>Sign in</html>", {"Content-Type": "text/html"})


def test_a_refusal_stops_the_retries_and_keeps_the_unit(member, feed):
    feed.answer = lambda request: (503, b"")
    mine = member.propose(**fix("mine"))
    assert mine.notes[0].startswith("Stored locally only")
    feed.answer = lambda request: (
        (422, {"detail": "Not like that"}) if b"mine" in request.body else Feed.answer(feed, request)
    )
    restarted = Client(feed.url, api_key="key")
    assert "Not like that" in restarted.sync().warnings[0]
    status = restarted.status()
    assert (status["pending"], status["proposals"][0]["fate"], status["proposals"][0]["reason"]) == (
        0,
        "refused",
        "Not like that",
    )
    feed.requests.clear()
    restarted.sync()
    assert ([b"mine" in request.body for request in feed.requests], restarted.query(["build"])) == ([False], [mine])
    del feed.answer
    assert restarted.share([mine.id])[1].pushed == 1


def test_each_outage_has_its_own_warning_beside_the_local_results(member, feed):
    mine = member.propose(**fix("mine"), local=True)
    outages = [
        ((401, {"detail": "Invalid API key"}), "did not accept the key"),
        (PAGE, "web page"),
        ((426, {}), "upgrade cq"),
        ((500, b""), "with an error (500)"),
        (DROP, "connection broke"),
        (HANG, "did not answer"),
    ]
    for answer, words in outages:
        feed.answer = lambda request, answer=answer: answer
        found = member.query(["build"])
        assert (found, words in found.warnings[0]) == ([mine], True)
        assert words in member.status()["warnings"][0]
    feed.requests.clear()
    assert (member.query(["build"]).warnings, feed.requests) == (found.warnings, [])


def test_a_batch_of_writes_waits_for_a_hung_server_once(home_folder, feed):
    feed.answer = lambda request: HANG
    client = Client(feed.url, api_key="key", timeout=0.5)
    notes = [client.propose(**fix(name)).notes[0] for name in ("a", "b", "c")]
    assert (len(feed.requests), ["did not answer" in note for note in notes]) == (1, [True] * 3)
    del feed.answer
    assert Client(feed.url, api_key="key").sync().pushed == 3


def test_a_lost_reply_is_retried_under_the_same_key(member, feed):
    feed.answer = lambda request: (Feed.answer(feed, request), DROP)[1]
    member.propose(**fix("mine"))
    del feed.answer
    assert member.sync().pushed == 1
    assert feed.operations[0] == feed.operations[1]


def test_one_oversized_operation_does_not_hold_up_the_rest(member, feed):
    for name in ("a", "b", "huge", "c", "d"):
        member.propose(**fix(name), local=True)
    feed.answer = lambda request: (413, b"") if b"huge" in request.body else Feed.answer(feed, request)
    _, report = member.share()
    assert (report.pushed, len(report.refusals), report.pending) == (4, 1, 0)


@pytest.mark.parametrize("whole_request", [False, True])
def test_a_rate_limit_is_waited_out(member, feed, whole_request):
    later = {"status": "later", "retry_after": 1}
    if whole_request:
        feed.answer = lambda request: (429, {}, {"Retry-After": 1})
    feed.result = lambda operation: later
    assert "waits in the outbox" in member.propose(**fix("mine")).notes[0]
    feed.answer, feed.result = lambda request: Feed.answer(feed, request), lambda operation: {"status": "applied"}
    assert (member.sync(patience=0).pushed, member.sync().pushed) == (0, 1)


def test_what_one_key_made_does_not_go_out_under_another(home_folder, feed):
    feed.answer = lambda request: (503, b"")
    mine = Client(feed.url, api_key="first").propose(**fix("mine"))
    del feed.answer
    other = Client(feed.url, api_key="second")
    assert (other.sync().pending, feed.operations) == (1, [])
    assert "not in use now" in other.status()["warnings"][0]
    other.share([mine.id])
    assert (len(feed.operations), other.status()["pending"]) == (1, 0)


def test_what_was_made_with_a_mistyped_key_goes_with_the_right_one(home_folder, feed):
    feed.answer = lambda request: (401, {"detail": "Invalid API key", "code": "invalid_key"})
    Client(feed.url, api_key="typo").propose(**fix("mine"))
    del feed.answer
    assert Client(feed.url, api_key="key").sync().pushed == 1


def test_units_made_without_a_server_stay_until_shared(local, member, feed):
    local.propose(**fix("early"))
    assert (member.sync().pushed, len(member.share()[0].queued), len(member.share()[0].queued)) == (0, 1, 0)
    assert len(feed.operations) == 1


def test_a_passing_404_does_not_make_an_upstream_server_of_ours(member, feed):
    feed.publish(served_unit("team"))
    member.sync()
    feed.answer = lambda request: (404, {"detail": "No route"})
    member.propose(**fix("mine"))
    assert (member.status()["total_count"], member.status()["pending"]) == (2, 1)


@pytest.mark.parametrize("fault", [{"more": True}, {"reset": True}, {"results": []}])
def test_a_server_that_makes_no_progress_is_left(member, feed, fault):
    feed.answer = lambda request: (200, Feed.answer(feed, request)[1] | fault)
    member.propose(**fix("mine"))
    assert not member.sync().ok
    assert len(feed.requests) < 12


@pytest.mark.parametrize("by_redirect", [True, False])
def test_nothing_goes_to_another_host_that_the_server_names(member, feed, by_redirect):
    with Feed() as other:
        document = {"version": 1, "api_version": "v1", "api_base_url": f"{other.url}/api/v1"}
        redirect = (307, b"", {"Location": f"{other.url}/api/v1/sync"})
        feed.answer = lambda request: (
            redirect if by_redirect else (200, document) if request.method == "GET" else (404, {})
        )
        assert other.url in member.propose(**fix("mine")).notes[0]
        assert other.requests == []


def test_discovery_may_name_another_path_on_the_same_host(member, feed):
    routes = {
        "/.well-known/cq-node.json": lambda request: (200, {"api_base_url": f"{feed.url}/elsewhere/"}),
        "/elsewhere/sync": lambda request: Feed.answer(feed, request),
    }
    feed.answer = lambda request: routes.get(request.path, lambda request: (404, {}))(request)
    assert (member.sync().ok, member.sync().ok, len(feed.requests)) == (True, True, 4)


def test_usage_goes_to_the_team_as_counts_and_only_when_it_changed(member, feed, monkeypatch):
    days = {"2026-01-05": {"shown": 3, "confirmed": 1}}
    monkeypatch.setattr(exchange, "tip_counts", lambda home: days)
    for _ in range(3):
        member.sync()
    [usage] = feed.usage
    assert usage.keys() == {"key", "kind", "client", "days"}
    assert list(usage["days"].values()) == [*days.values(), {"shown": 0, "confirmed": 0}]


def test_the_proxy_of_the_environment_is_used(home_folder, feed, monkeypatch):
    with closed_port() as url:
        monkeypatch.setenv("http_proxy", feed.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert Client(url, api_key="key").sync().ok
        assert feed.requests[0].target == f"{url}/api/v1/sync"


@pytest.fixture
def authority(tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=company")
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    (tmp_path / "ca.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    return SimpleNamespace(tls=tls, bundle=str(tmp_path / "ca.pem"))


@pytest.mark.parametrize("variable", ["PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_company_authority_is_trusted_as_pip_trusts_it(home_folder, authority, monkeypatch, variable):
    for name in ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    with Feed(tls=authority.tls) as server:
        client = Client(server.url, api_key="key")
        assert "CERTIFICATE_VERIFY_FAILED" in client.sync().problems[0]
        monkeypatch.setenv(variable, authority.bundle)
        assert client.sync().ok


def test_a_reply_cannot_put_control_characters_in_a_warning(home_folder):
    with StandIn(lambda request: (500, {"detail": "a\x1b[2J\nb\ud83d"})) as server:
        assert Client(server.url).query(["build"]).warnings[0].isprintable()
