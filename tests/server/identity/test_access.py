"""Every route, admin view, tool and feed operation, crossed with every kind of caller."""

import json
import re
import typing
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone

from accounts import logins, organizations
from accounts.keys import InvalidKeyError, bearer_caller, issue_key
from accounts.models import ApiKey, Organization, SigningKey
from accounts.people import add_user, deactivate
from cq_client.core.protocol import OperationKind
from cq_client.core.tools import call, definitions
from cq_client.core.units import new_id
from knowledge.models import Unit
from knowledge.spaces import personal_space, spaces_of
from mcp_bridge.backend import ServerBackend
from review.entry.proposals import nominate, propose
from review.entry.screening import screen_due
from review.trust.voting import flag
from tests.server.identity.access_table import AGENTS, EVERYONE, MEMBER, MEMBERS, REVIEWERS, ROWS, SIGNED_IN, TWIN
from tests.support.cast import approve, fields, live_unit

ROLES = {
    "member": ("acme", "member"),
    "reviewer": ("acme", "reviewer"),
    "admin": ("acme", "admin"),
    "removed": ("acme", "admin"),
    "deactivated": ("acme", "admin"),
    "outsider": ("other", "admin"),
    "curator": (None, "reviewer"),
    "operator": (None, "admin"),
}
# Each private unit holds one of these words, and only these callers may ever be sent it.
SECRETS = {"teamword": MEMBERS | AGENTS, "pendingword": MEMBER | REVIEWERS, "diaryword": MEMBER}
BOOKKEEPING = re.compile(r'accounts_ratewindow|django_session|"accounts_apikey" SET "last_used_at"')
# Ids, CSRF tokens, times, cursors, and the request's own path.
INCIDENTAL = re.compile(
    r"ku_[0-9a-f]{32}|\w{64}|[\d-]*T?\d\d:[\d:.]+|\w+\s(second|minute)s?\sago|\bnow\b|\d+\.\d+\.[0-9a-f]{16}|next=\S+"
)


class World:
    def __init__(self, acme):
        self.acme = acme
        self.users = users = {name: add_user(name, *role) for name, role in ROLES.items()}
        member, reviewer, admin = users["member"], users["reviewer"], users["admin"]
        self.keys = {name: self._key(user) for name, user in users.items()} | self._admins_other_keys()
        for user in users.values():
            spaces_of(user)
        self.sessions = {name: self._session(user) for name, user in users.items()}
        users["removed"].memberships.all().delete()
        deactivate(users["deactivated"])

        def marked(word, action):
            return {"summary": f"Alembic enum {word}", "action": action, "domains": ["alembic", word]}

        unit = live_unit(member, acme, reviewer, **marked("teamword", "Alter the type."))
        pending = propose(member, acme, fields(**marked("pendingword", "Wait a while."))).unit
        source = live_unit(member, acme, reviewer, summary="Alembic is slow", action="Be patient.")
        flag(reviewer, unit.uid, {"reason": "incorrect", "detail": "teamword"})
        screen_due()
        own = admin.memberships.get()
        link = organizations.invite(own, "member", 1, 1)
        self.names = {
            "unit": unit.uid,
            "pending": pending.uid,
            "personal": live_unit(member, personal_space(member), None, **marked("diaryword", "Note it.")).uid,
            "successor": live_unit(member, acme, reviewer, **marked("teamword", "Recreate the column.")).uid,
            "public": approve(nominate(reviewer, source).unit, users["curator"]).uid,
            "nomination": pending.nominations.get().pk,
            "unit_row": unit.pk,
            "unit_type": ContentType.objects.get_for_model(Unit).pk,
            "user": member.pk,
            "reviewer": reviewer.pk,
            "organization": acme.organization_id,
            "membership": member.memberships.get().pk,
            "admission": organizations.add_admission(own, "group", "engineers").pk,
            "invitation": own.invitations.get().pk,
            "invitation_secret": link.split("/")[-2],
            "fingerprint": SigningKey.objects.create(user=member, fingerprint="AB" * 20).fingerprint,
            "key": self.keys["member"],
            "key_id": member.api_keys.get().public_id,
            "code": logins.request_login("laptop", "")[1].user_code,
        }

    def _key(self, user, **options):
        return issue_key(user, Organization.objects.filter(memberships__user=user).first(), **{"name": "key"} | options)

    def _admins_other_keys(self):
        admin = self.users["admin"]
        keys = {
            name: self._key(admin, name=name, read_only=name == "read_only")
            for name in ("read_only", "expired", "revoked")
        }
        ApiKey.objects.filter(name="expired").update(expires_at=timezone.now())
        ApiKey.objects.filter(name="revoked").revoke()
        secret, request = logins.request_login("laptop", "")
        logins.approve(request, admin, self.acme.organization)
        return keys | {"agent": logins.redeem(secret)["access_token"]}

    def _session(self, user):
        client = Client()
        client.force_login(user)
        return client.session.session_key

    def attempt(self, caller, row, **names):
        """Whether the caller was served, all that they were sent, and what was written. It is then undone."""

        def fill(text):
            return re.sub(r"\{(\w+)\}", lambda name: str((self.names | names)[name[1]]), text)

        path, data = fill(row.path), json.loads(fill(json.dumps(row.data or {})))
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            served, text = self._send(caller, row.method, path, data)
            transaction.set_rollback(True)
        return served, text, _kept_writes(query["sql"] for query in queries)

    def _send(self, caller, method, path, data):
        authorization = f"Bearer {self.keys[caller]}" if caller in self.keys else ""
        if method == "MCP":
            try:
                reply = call(ServerBackend(bearer_caller(authorization), "127.0.0.1"), path, data, remote=True)
            except InvalidKeyError as error:
                return False, str(error)
            return not reply.is_error, reply.text
        self.client.cookies.clear()
        self.client.cookies[settings.SESSION_COOKIE_NAME] = self.sessions.get(caller, "")
        headers = {"Authorization": authorization}
        if method == "SYNC":
            body = {"operations": [{"key": "1", "kind": path, **data}]}
            response = self.client.post("/api/v1/sync", body, "application/json", headers=headers)
            return response.status_code == 200 and response.json()["results"][0]["status"] == "applied", response.text
        form = {"content_type": "application/json"} if path.startswith("/api/") and method != "GET" else {}
        response = getattr(self.client, method.lower())(path, data or None, headers=headers, **form)
        assert response.status_code < 500
        target = response.get("Location", "")
        to_signin = target.startswith(("/signin/?next=", "/admin/login/"))
        return response.status_code < 400 and not to_signin, target + response.getvalue().decode(errors="replace")


def _kept_writes(statements):
    writes, savepoints = [], {}
    for sql in statements:
        if sql.startswith("SAVEPOINT"):
            savepoints[sql.split()[-1]] = len(writes)
        elif sql.startswith("ROLLBACK TO"):
            del writes[savepoints[sql.split()[-1]] :]
        elif sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")) and not BOOKKEEPING.search(sql):
            writes.append(sql[:80])
    return writes


@pytest.fixture
def world(acme, client):
    made = World(acme)
    made.client = client
    return made


@pytest.mark.parametrize("caller", sorted(EVERYONE))
def test_each_caller_gets_what_the_table_says(world, caller):
    faults, seen = [], set()
    for row in ROWS:
        served, text, writes = world.attempt(caller, row)
        if served != (caller in row.allowed):
            faults.append(f"{row.method} {row.path} was {'served' if served else 'refused'}")
        if writes and not served:
            faults.append(f"{row.method} {row.path} was refused, but wrote {writes}")
        shown = {word for word in SECRETS if word in text}
        faults += [f"{row.method} {row.path} shows {word}" for word in shown if caller not in SECRETS[word]]
        seen |= shown
    assert faults == []
    assert seen == {word for word, readers in SECRETS.items() if caller in readers}


@pytest.mark.parametrize("caller", sorted(SIGNED_IN - MEMBERS))
def test_nothing_of_acme_shows_through_counts_hints_or_errors(world, caller):
    """The replies stay the same when acme gains units, and when its ids are replaced by ones that do not exist."""

    def replies(**names):
        rows = [row for row in ROWS if not row.path.startswith(("/oauth/", "/keys/", "/account/export", "/downloads/"))]
        return [(row.path, INCIDENTAL.sub("", world.attempt(caller, row, **names)[1])) for row in rows]

    before = replies()
    live_unit(world.users["member"], world.acme, world.users["reviewer"], **TWIN)
    propose(world.users["member"], world.acme, fields("Alembic once more", action="Another way."))
    screen_due()
    unknown = {name: new_id() for name in ("unit", "pending", "personal", "successor")}
    after = replies(**unknown, nomination=10**9, unit_row=10**9)
    assert [old[0] for old, new in zip(before, after, strict=True) if old != new] == []


def test_every_route_tool_and_operation_has_a_row(db):
    def routes(patterns, prefix=""):
        for pattern in patterns:
            route = prefix + str(pattern.pattern).removeprefix("^")
            if isinstance(pattern, URLResolver):
                yield from routes(pattern.url_patterns, route)
            else:
                yield route, pattern.callback

    methods = defaultdict(set)
    for row in ROWS:
        is_http = row.method not in ("MCP", "SYNC")
        route = resolve(urlsplit(re.sub(r"\{\w+\}", "1", row.path)).path).route if is_http else row.method
        methods[route].add(row.method if is_http else row.path)
    for route, view in routes(get_resolver().url_patterns):
        assert methods[route], f"{route} has no row"
        if api_view := getattr(view, "cls", None):
            assert methods[route] == set(api_view().allowed_methods) - {"HEAD", "OPTIONS"}, route
    assert methods["MCP"] == {tool["name"] for tool in definitions(remote=True)}
    assert methods["SYNC"] == set(typing.get_args(OperationKind))
