"""The requests that are timed, by kind."""

import re
from collections.abc import Callable
from itertools import count
from typing import Any

import httpx2

from benchmarks import corpus
from benchmarks.pages.site import METRICS_TOKEN, Site
from cq_client.core.protocol import MAX_CHANGES
from cq_client.core.upstream import flatten

ROUNDS = 7  # a user may export 10 times an hour
TEAM = "/admin/spaces/org:team"
Call = Callable[[int], object]
Groups = dict[str, dict[str, Call]]


def _found(pattern: str, response: httpx2.Response) -> str:
    found: str = re.findall(pattern, response.text)[0]
    return found


def agent_calls(site: Site) -> Groups:
    errors, tags = corpus.error_queries(ROUNDS + 1, site.size), corpus.tag_queries(ROUNDS + 1, seed=1)

    def route(request: str, body: Callable[[int], object] = lambda _: None) -> dict[str, Call]:
        method, path = request.split()
        return {f"`{request}`": lambda n: site.api.request(method, f"/api/v1{site.fill(path)}", json=body(n))}

    def tool(name: str, arguments: Callable[[int], object] = lambda _: {}) -> Call:
        def call(number: int) -> None:
            params = {"name": name, "arguments": arguments(number)}
            message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            result = site.api.post("/mcp", json=message, headers={"Accept": "application/json"}).json()["result"]
            if result.get("isError"):
                raise SystemExit(f"{name} failed: {result}")

        return call

    def new_unit(_: int) -> dict[str, Any]:
        return next(site.fresh)

    spaces = site.api.post("/api/v1/sync", json={"limit": 0}).json()["spaces"]
    heads = {space["id"]: re.sub(r"^\d+\.(\d+)", r"\1.\1", space["cursor"]) for space in spaces}
    return {
        "API: sync with no news": route("POST /sync", lambda _: {"cursors": heads}),
        f"API: sync with {MAX_CHANGES:,} changes": route("POST /sync", lambda _: {}),
        "API: search": route("POST /knowledge/search", lambda n: {"text": errors[n]})
        | {"`GET /knowledge`": lambda n: site.api.get("/api/v1/knowledge", params=dict[str, Any](tags[n]))},
        "API: other reads": route("GET /knowledge/ID")
        | route("GET /knowledge/ID/nominations")
        | route("GET /knowledge/stats")
        | route("GET /signing-keys")
        | route("GET /health"),
        "API: writes": route("POST /knowledge", new_unit)
        | route("PUT /knowledge/ID", new_unit)
        | route("DELETE /knowledge/ID")
        | route("PUT /knowledge/ID/successor", lambda _: {"successor_id": site.fill("ID")})
        | route("POST /knowledge/ID/confirmations")
        | route("POST /knowledge/ID/flags", lambda _: {"reason": "stale"})
        | route("POST /knowledge/ID/nominations"),
        "Remote MCP: reads": {
            "`query` by tags": tool("query", lambda n: tags[n]),
            "`query` by error": tool("query", lambda n: {"text": errors[n]}),
            "`status`": tool("status"),
            "`reflect`": tool("reflect"),
        },
        "Remote MCP: writes": {
            "`propose`": tool("propose", lambda n: _form(new_unit(n))),
            "`confirm`": tool("confirm", lambda _: {"unit_id": site.fill("ID")}),
            "`flag`": tool("flag", lambda _: {"unit_id": site.fill("ID"), "reason": "stale"}),
        },
    }


def _form(unit: dict[str, Any]) -> dict[str, str]:
    flat = flatten(unit)
    return {name: flat[name] for name in ("summary", "detail", "action")} | {"domains": ", ".join(unit["domains"])}


def browser_calls(site: Site) -> Groups:
    errors, tags = corpus.error_queries(ROUNDS + 1, site.size), corpus.tag_queries(ROUNDS + 1, seed=1)

    def pages(paths: str, under: str = "") -> dict[str, Call]:
        def page(path: str) -> Call:
            return lambda _: site.web.get(under + site.fill(path), follow_redirects=True)

        return {f"`{re.sub('[0-9]+', 'N', path)}`": page(path) for path in paths.split()}

    def submit(path: str, fields: dict[str, str]) -> None:
        if not site.post(site.fill(path), None, **fields).is_redirect:
            raise SystemExit(f"{path} refused its form")

    def button(name: str, fields: Callable[[], dict[str, str]] = dict) -> dict[str, Call]:
        return {name: lambda _: submit(f"/units/ID/{name}/", fields())}

    def nominate(_: int) -> None:
        path = site.fill("/units/ID/nominate/")
        site.post(path, hash=_found(r'name="hash" value="(\w+)"', site.web.get(path)))

    site.web.get("/")
    waiting = _found(r"/nominations/\d+/", site.web.get(f"{TEAM}/"))
    person = _found(r"/people/\d+/", site.web.get(f"{TEAM}/people/?name=member"))
    return {
        "Pages: finding": pages("/ /browse/ /units/ID/")
        | {
            "searching": lambda n: site.post("/", text=errors[n]),
            "browsing by two filters": lambda n: site.web.get(
                "/browse/", params={"domain": tags[n]["domains"][0], "confidence": "0.7-1.0"}
            ),
        },
        "Pages: others": pages("/write/ /units/ID/edit/ /proposals/ /insights/ /connect/ /keys/ /account/ /signin/")
        | pages("/device/ /organizations/ /organizations/team/ /api/docs /api/openapi.json")
        | pages("/downloads/install.py /downloads/client"),
        "Pages: writes": button("confirm")
        | button("flag", lambda: {"reason": "stale"})
        | button("edit", lambda: _form(next(site.fresh)))
        | button("supersede", lambda: {"successor_id": site.fill("ID")})
        | button("withdraw")
        | button("purge")
        | {
            "nominate": nominate,
            "write": lambda _: submit("/write/", {"space": "org:team"} | _form(next(site.fresh))),
        },
        "Accounts": _account_calls(site),
        "Review": pages(
            f"/ {waiting} {waiting}edit/ /units/ID/ /cases/flags/ /decided/ /trail/ /people/ {person} /settings/", TEAM
        ),
        "Operator's pages": pages("/ /user/ /organization/ /membership/ /admission/", "/admin/accounts"),
        "Probes": pages("/healthz /readyz")
        | {"`/metrics`": lambda _: site.web.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})},
    }


def _account_calls(site: Site) -> dict[str, Call]:
    """Each is timed with all of its requests."""
    numbers = count()

    def make_key(_: int) -> None:
        page = site.post("/keys/", form="key", name="CI", days=1, space="team")
        site.post(_found(r"/keys/\w+/revoke/", page))

    def log_in(_: int) -> None:
        asked = site.web.post("/oauth/device").json()
        site.post(f"/device/?code={asked['user_code']}", space="team")
        grant = {"grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": asked["device_code"]}
        site.web.post(
            "/oauth/revoke", data={"token": site.web.post("/oauth/token", data=grant).json()["refresh_token"]}
        )

    def join_and_leave(_: int) -> None:
        name = f"newcomer-{next(numbers)}"
        page = site.post("/organizations/team/", form="invitation", role="member", days=1, places=1)
        link = _found(r"/invitations/[\w-]{20,}/", page)
        with site.client() as newcomer:
            newcomer.get(link)
            site.post(link, newcomer, form="newcomer", username=name)
            site.post("/account/delete/", newcomer, name=name)

    return {
        "a key, made and revoked": make_key,
        "a login, granted and revoked": log_in,
        "an account, invited and deleted": join_and_leave,
        "exporting one's data": lambda _: site.post("/account/export/"),
    }
