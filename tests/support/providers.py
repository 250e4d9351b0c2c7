"""Identity providers on loopback: oidc-provider-mock for a company and for Google, and GitHub's four routes."""

import json
import threading
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlencode

import flask
import oidc_provider_mock
from werkzeug.serving import make_server


class OpenIdProvider:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def knows(self, subject, **claims):
        headers = {"Content-Type": "application/json"}
        urllib.request.urlopen(
            urllib.request.Request(f"{self.url}/users/{subject}", json.dumps(claims).encode(), headers, method="PUT")
        )

    def sign_in(self, page, subject):
        page.locator("input[name=sub]").fill(subject)
        page.get_by_role("button", name="Authorize").click()


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield server.port
    finally:
        server.shutdown()


@contextmanager
def open_id_provider():
    with serving(oidc_provider_mock.app()) as port:
        yield OpenIdProvider(port)


@contextmanager
def github(profile, emails):
    """Signs everyone in as this profile. Yields its address."""
    app = flask.Flask(__name__)

    @app.get("/login/oauth/authorize")
    def authorize():
        asked = flask.request.args
        return flask.redirect(f"{asked['redirect_uri']}?{urlencode({'code': 'granted', 'state': asked['state']})}")

    @app.post("/login/oauth/access_token")
    def token():
        sent = flask.request.form
        return (
            {"access_token": "token"} if (sent["code"], sent["client_secret"]) == ("granted", "secret") else ({}, 401)
        )

    app.add_url_rule("/api/v3/user", "user", lambda: profile)
    app.add_url_rule("/api/v3/user/emails", "emails", lambda: emails)
    with serving(app) as port:
        yield f"http://127.0.0.1:{port}"
