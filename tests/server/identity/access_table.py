"""Who may use each route. `{names}` are filled from the world of `test_access.py`, where the units are acme's.

The callers, each with a session and an API key unless said otherwise:

    member (wrote the units), reviewer, admin     of acme
    outsider                                      an admin of another organization
    removed                                       was an admin of acme
    curator, operator                             a reviewer and an admin of the commons
    agent, read_only                              acme's admin with only a login's token, or only a read-only key
    expired, revoked, deactivated, anonymous      nobody
"""

from typing import NamedTuple

from cq_site.downloads.wheel import WHEEL_NAME
from tests.support.cast import fields

OPERATOR = {"operator"}
ADMIN = {"admin"}
MEMBER = {"member"}
REVIEWERS = ADMIN | {"reviewer"}
MEMBERS = REVIEWERS | MEMBER
CURATORS = OPERATOR | {"curator"}
STAFF = REVIEWERS | CURATORS | {"outsider"}
SIGNED_IN = MEMBERS | STAFF | {"removed"}
AGENT = {"agent"}
AGENTS = AGENT | {"read_only"}
READERS = SIGNED_IN | AGENTS
WRITERS = SIGNED_IN | AGENT
EVERYONE = READERS | {"expired", "revoked", "deactivated", "anonymous"}
NOBODY = set()

TWIN = fields("Alembic misses changes to an enum", action="Write ALTER TYPE by hand.")


class Row(NamedTuple):
    method: str  # or MCP for a tool, or SYNC for an operation sent with the feed's request
    path: str
    allowed: set[str]
    data: dict | None = None


def get(path, allowed):
    return Row("GET", path, allowed)


def post(path, allowed, **data):
    return Row("POST", path, allowed, data)


def model_admin(model, *, add, delete):
    base = f"/admin/accounts/{model}"
    return [
        *(get(f"{base}/{view}", OPERATOR) for view in ("", "?q=acme", f"{{{model}}}/change/", f"{{{model}}}/history/")),
        post(f"{base}/{{{model}}}/change/", OPERATOR),
        get(f"{base}/{{{model}}}/", STAFF),  # only redirects
        get(f"{base}/add/", add),
        post(f"{base}/{{{model}}}/delete/", delete, post="yes"),
    ]


UNIT = "/api/v1/knowledge/{unit}"
API = [
    get("/api/v1/health", EVERYONE),
    get("/api/openapi.json", EVERYONE),
    get("/api/docs", EVERYONE),
    get("/api/v1/knowledge?domains=alembic&q=alembic+enum", READERS),
    post("/api/v1/knowledge", WRITERS - {"removed"}, **TWIN, force=False),
    post("/api/v1/knowledge/search", READERS, text="alembic enum changes"),
    get("/api/v1/knowledge/stats", READERS),
    get(UNIT, MEMBERS | AGENTS),
    get("/api/v1/knowledge/{pending}", MEMBER),
    get("/api/v1/knowledge/{personal}", MEMBER),
    get("/api/v1/knowledge/{public}", READERS),
    Row("PUT", UNIT, MEMBERS | AGENT, TWIN),
    Row("DELETE", UNIT, MEMBERS | AGENT),
    Row("DELETE", "/api/v1/knowledge/{personal}", MEMBER),
    post(f"{UNIT}/confirmations", MEMBERS | AGENT),
    post(f"{UNIT}/flags", MEMBERS | AGENT, reason="stale"),
    get(f"{UNIT}/nominations", REVIEWERS | AGENT),
    post(f"{UNIT}/nominations", REVIEWERS | AGENT),
    Row("PUT", f"{UNIT}/successor", MEMBERS | AGENT, {"successor_id": "{successor}"}),
    get("/api/v1/signing-keys", READERS),
    get("/api/v1/signing-keys/{fingerprint}", READERS),
]

FEED = [
    post("/api/v1/sync", READERS),
    Row("SYNC", "propose", WRITERS - {"removed"}, {"content": TWIN, "unit_id": "{unit}"}),
    Row("SYNC", "revise", MEMBERS | AGENT, {"content": TWIN, "unit_id": "{unit}"}),
    Row("SYNC", "withdraw", MEMBERS | AGENT, {"unit_id": "{unit}"}),
    Row("SYNC", "supersede", MEMBERS | AGENT, {"unit_id": "{unit}", "successor_id": "{successor}"}),
    Row("SYNC", "confirm", MEMBERS | AGENT, {"unit_id": "{unit}"}),
    Row("SYNC", "flag", MEMBERS | AGENT, {"unit_id": "{unit}", "reason": "stale"}),
    Row("SYNC", "nominate", REVIEWERS | AGENT, {"unit_id": "{unit}"}),
    Row("SYNC", "usage", WRITERS - {"removed"}, {"days": {"2027-01-01": {"shown": 1}}}),
]

TOOLS = [
    Row("MCP", "query", READERS, {"text": "alembic enum changes", "domains": ["alembic"]}),
    Row("MCP", "query", MEMBERS | AGENTS, {"unit_id": "{unit}"}),
    Row("MCP", "query", MEMBER, {"unit_id": "{personal}"}),
    Row("MCP", "propose", WRITERS - {"removed"}, TWIN),
    Row("MCP", "confirm", MEMBERS | AGENT, {"unit_id": "{unit}"}),
    Row("MCP", "flag", MEMBERS | AGENT, {"unit_id": "{unit}", "reason": "stale"}),
    Row("MCP", "reflect", READERS, {}),
    Row("MCP", "status", READERS, {}),
]

PAGES = [
    *(get(f"/downloads/{name}", EVERYONE) for name in ("install.py", "client", WHEEL_NAME)),
    *(get(path, SIGNED_IN) for path in ("/", "/browse/", "/write/", "/proposals/", "/insights/", "/connect/")),
    post("/", SIGNED_IN, text="alembic enum changes"),
    get("/browse/?space=org:acme", MEMBERS),
    get("/browse/?space=user:member", MEMBER),
    get("/insights/?space=org:acme", MEMBERS),
    get("/units/{unit}/", MEMBERS),
    get("/units/{pending}/", MEMBER),
    get("/units/{personal}/", MEMBER),
    get("/units/{public}/", SIGNED_IN),
    get("/units/{unit}/edit/", MEMBERS),
    post("/units/{unit}/edit/", MEMBERS, summary="Changed", domains="alembic"),
    post("/units/{unit}/confirm/", MEMBERS),
    post("/units/{unit}/flag/", MEMBERS, reason="stale"),
    post("/units/{unit}/withdraw/", MEMBERS),
    post("/units/{unit}/purge/", ADMIN),
    post("/units/{personal}/purge/", MEMBER),
    post("/units/{unit}/supersede/", MEMBERS, successor_id="{successor}"),
    get("/units/{unit}/nominate/", REVIEWERS),
    post("/units/{public}/mute/acme/", REVIEWERS),
]

ACCOUNTS = [
    get("/signin/", EVERYONE),
    get("/signin/link/unknown/", NOBODY),
    post("/signin/oidc/", NOBODY),  # no provider is switched on
    *(get(f"/signin/{provider}/callback/", NOBODY) for provider in ("github", "google", "oidc")),
    post("/oauth/device", EVERYONE),
    post("/oauth/token", NOBODY, grant_type="refresh_token", refresh_token="{key}"),
    post("/oauth/revoke", EVERYONE, token="unknown"),
    post("/device/?code={code}", SIGNED_IN, space="personal"),
    get("/keys/", SIGNED_IN),
    post("/keys/", SIGNED_IN, form="key", name="CI", days=1, space="personal"),
    post("/keys/{key_id}/revoke/", MEMBER),
    post("/keys/signing/{fingerprint}/revoke/", MEMBER),
    get("/signing-keys/{fingerprint}/stolen", MEMBER | OPERATOR),
    post("/signing-keys/{fingerprint}/stolen", MEMBER | OPERATOR),
    get("/invitations/{invitation_secret}/", EVERYONE),
    get("/invitations/unknown/", NOBODY),
    get("/organizations/", SIGNED_IN),
    post("/organizations/", OPERATOR, slug="new", name="New"),
    get("/organizations/acme/", MEMBERS),
    post("/organizations/acme/", ADMIN, form="invitation", role="admin", days=1, places=1),
    post("/organizations/acme/members/{membership}/", ADMIN, role="admin"),
    post("/organizations/other/members/{membership}/", NOBODY, role="admin"),
    post("/organizations/acme/invitations/{invitation}/", ADMIN),
    post("/organizations/acme/admissions/{admission}/", ADMIN),
    post("/organizations/acme/leave/", MEMBERS - ADMIN),  # the last admin stays
    get("/account/", SIGNED_IN),
    post("/account/export/", SIGNED_IN),
    post("/account/delete/", MEMBER, name="member"),
    post("/signout/", EVERYONE),
]

ACME, OTHER, COMMONS = (f"/admin/spaces/{key}" for key in ("org:acme", "org:other", "commons"))
LISTS = ("", "cases/flags/", "decided/", "trail/", "people/", "people/?name=mem")
DETAILS = ("nominations/{nomination}/", "nominations/{nomination}/edit/", "units/{unit}/", "people/{reviewer}/")
ADMIN_VIEWS = [
    get("/admin/", STAFF),
    get("/admin/login/", NOBODY),  # leads to the one sign-in page
    get("/admin/jsi18n/", STAFF),
    get("/admin/accounts/", OPERATOR),
    get("/admin/anything/else", NOBODY),
    get("/admin/password_change/", NOBODY),
    get("/admin/r/{unit_type}/{unit_row}/", NOBODY),
    get("/admin/autocomplete/?app_label=accounts&model_name=membership&field_name=user", OPERATOR),
    get("/admin/autocomplete/?app_label=review&model_name=nomination&field_name=unit", NOBODY),
    *(get(f"{ACME}/{view}", REVIEWERS) for view in LISTS + DETAILS),
    *(get(f"{COMMONS}/{view}", CURATORS) for view in LISTS),
    *(get(f"{space}/{view}", NOBODY) for space in (OTHER, COMMONS) for view in DETAILS[:-1]),
    get(f"{OTHER}/people/{{user}}/", NOBODY),
    get(f"{COMMONS}/units/{{public}}/", CURATORS),
    get("/admin/spaces/user:member/", NOBODY),
    post(f"{ACME}/", REVIEWERS, action="approve", chosen="{nomination}"),
    post(f"{ACME}/nominations/{{nomination}}/", REVIEWERS, action="approve"),
    post(f"{ACME}/units/{{unit}}/", REVIEWERS, action="remove", reason="Wrong."),
    get(f"{ACME}/settings/", ADMIN),
    post(f"{ACME}/settings/", ADMIN, policy="auto", flags_to_suspend=3, audit_percent=10),
    get(f"{COMMONS}/settings/", OPERATOR),
    *model_admin("user", add=OPERATOR, delete=NOBODY),
    *model_admin("organization", add=OPERATOR, delete=NOBODY),
    *model_admin("membership", add=OPERATOR, delete=OPERATOR),
    *model_admin("admission", add=NOBODY, delete=OPERATOR),
    post("/admin/logout/", EVERYONE),
]

ROWS = API + FEED + TOOLS + PAGES + ACCOUNTS + ADMIN_VIEWS
