"""What is taken from a provider, and what is not."""

from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.google import provider as google
from allauth.socialaccount.providers.google import views as google_views
from django.test import Client
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from accounts.models import Identity, User
from cq_site.settings.environment import read_environment
from tests.support.providers import open_id_provider
from tests.support.servers import free_port


@pytest.fixture(scope="module")
def provider():
    with open_id_provider() as running:
        yield running


@pytest.fixture
def company(provider, settings, db):
    settings.OIDC_ISSUER, settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = provider.url, "cq", "secret"
    settings.SIGNUP = "open"
    return provider


def callback_for(client, subject, **form):
    authorize = client.post("/signin/oidc/", form).url
    assert {"state", "nonce", "code_challenge"} <= set(parse_qs(urlsplit(authorize).query))
    return requests.post(authorize, {"sub": subject}, allow_redirects=False).headers["Location"]


@pytest.mark.parametrize(("verified", "email"), [(True, "zoe@acme.example"), (False, ""), ("false", ""), (None, "")])
def test_only_a_verified_email_counts(company, client, verified, email):
    company.knows("zoe", email="zoe@acme.example", email_verified=verified)
    assert client.get(callback_for(client, "zoe", next="/keys/")).url == "/keys/"
    assert User.objects.get().email == email


def test_a_callback_works_only_in_the_browser_that_started_it(company, client):
    callback, other = callback_for(client, "zoe"), Client()
    other.post("/signin/oidc/")
    assert other.get(callback).status_code == 403
    assert client.get(callback).status_code == 302
    assert client.get(callback).status_code == 403


@pytest.mark.parametrize("changed", [{"iss": "https://id.example.com"}, {"aud": ["cq2"]}, {"sub": "x"}, {"nonce": "x"}])
def test_a_token_meant_for_something_else_is_refused(company, client, monkeypatch, changed):
    decode = OIDCAuthenticationBackend.get_payload_data
    monkeypatch.setattr(OIDCAuthenticationBackend, "get_payload_data", lambda *given: decode(*given) | changed)
    assert client.get(callback_for(client, "zoe")).status_code == 403
    assert not User.objects.exists()


def test_connecting_is_the_users_own_choice(company, author, session_of):
    page = session_of(author)
    page.get(callback_for(page, "someone-else"))
    assert not Identity.objects.filter(user=author).exists()
    page = session_of(author)
    page.get(callback_for(page, "author-at-work", connect="yes"))
    assert Identity.objects.get(user=author).subject == "author-at-work"


def test_a_provider_that_is_down_or_off_is_no_crash(company, client, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "failed at the provider" in client.post("/signin/oidc/").text
    assert client.post("/signin/github/").status_code == client.get("/signin/google/callback/").status_code == 404


def test_half_a_provider_stops_the_start(monkeypatch):
    monkeypatch.setenv("CQ_GITHUB_CLIENT_ID", "cq")
    with pytest.raises(SystemExit, match="CQ_GITHUB_CLIENT_SECRET: is missing"):
        read_environment()


def test_google_in_chromium(provider, page, live_server, settings, monkeypatch):
    """In this process, since no variable moves Google's addresses."""
    settings.SIGNUP = "open"
    settings.SOCIALACCOUNT_PROVIDERS = {
        "google": {"APP": {"client_id": "cq", "secret": "s"}, "OAUTH_PKCE_ENABLED": True}
    }
    settings.SOCIALACCOUNT_PROVIDERS["google"]["SCOPE"] = ["openid", "email", "profile"]
    monkeypatch.setitem(registry.provider_map, "google", google.GoogleProvider)
    monkeypatch.setattr(google_views, "ID_TOKEN_ISSUER", provider.url)
    monkeypatch.setattr(google_views.GoogleOAuth2Adapter, "authorize_url", f"{provider.url}/oauth2/authorize")
    monkeypatch.setattr(google_views.GoogleOAuth2Adapter, "access_token_url", f"{provider.url}/oauth2/token")
    page.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), lambda route: route.abort())
    for subject, managed in (("work", {"hd": "acme.example"}), ("private", {})):
        provider.knows(subject, email="zoe@acme.example", email_verified=True, **managed)
        page.goto(f"{live_server.url}/signin/")
        page.get_by_role("button", name="Sign in with Google").click()
        provider.sign_in(page, subject)
        page.wait_for_url("**/connect/")
    assert dict(User.objects.values_list("username", "email")) == {"zoe": "zoe@acme.example", "zoe-2": ""}
