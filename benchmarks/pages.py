"""How long every route, remote tool, page and server command takes as a space grows."""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import httpx2

from benchmarks import corpus
from benchmarks.speed.server import CQ_SERVER, serving
from benchmarks.timing import clean_environment, figure, interleave, run
from cq_client.core.protocol import MAX_CHANGES
from cq_client.core.upstream import flatten

ROUNDS = 7  # a user may export 10 times an hour
METRICS_TOKEN = "only-for-the-benchmark"
TEAM = "/admin/spaces/org:team"
Call = Callable[[int], object]
Groups = dict[str, dict[str, Call]]
Times = dict[tuple[str, str], list[float]]  # by group and name, in ms for each size


class Site:
    """An embedded server whose one organization holds `size` units."""

    def __init__(self, folder: Path, corpora: Path, size: int, times: Times) -> None:
        self.folder, self.size, self._times = folder, size, times
        self.environment = clean_environment(CQ_DATA_DIR=folder / "data", CQ_METRICS_TOKEN=METRICS_TOKEN)
        self.fresh = corpus.units(MAX_CHANGES, seed=1)
        run([CQ_SERVER, "adduser", "member", "--role=admin"], self.environment)
        self.command("adduser", "member", "--org=team", "--role=admin")
        self.command("import", corpus.corpus_file(corpora, size), "--org=team", "--approve", alone=True)
        self.command("export", "--org=team", alone=True)
        self.command("backup", folder / "backup.gz", alone=True)
        self.command("restore", folder / "backup.gz", alone=True, CQ_DATA_DIR=str(folder / "restored"))

    @contextmanager
    def timed(self, group: str, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._times.setdefault((group, name), []).append((time.perf_counter() - start) * 1000)

    def command(self, name: str, *arguments: object, alone: bool = False, **variables: str) -> str:
        with self.timed(f"`cq-server {name}`" if alone else "Other commands", f"`{name}`"):
            return run([CQ_SERVER, *name.split(), *arguments], self.environment | variables)

    def run_small_commands(self) -> None:
        """They leave one nomination waiting, for the reviewer's pages."""
        file, units = self.folder / "few.jsonl", [next(self.fresh) | {"created_by": "old"} for _ in range(3)]
        file.write_text("".join(f"{json.dumps(unit)}\n" for unit in units))
        self.command("screen", file)
        run([CQ_SERVER, "import", file, "--org=team"], self.environment)
        self.command("review list")
        self.command("review approve", units[0]["id"], "--as=member")
        self.command("review reject", units[1]["id"], "--as=member", "--reason=Wrong.")
        run([CQ_SERVER, "adduser", "leaver", "--org=team"], self.environment)
        self.command("attachauthor", "old", "leaver", "--org=team")
        self.command("deactivate", "leaver")

    def start(self, stack: ExitStack) -> None:
        with self.timed("`cq-server serve`, until it answers", "`serve`"):
            self.address = stack.enter_context(serving(self.environment))
            self.web = stack.enter_context(self.client())
            self.web.get("/healthz")
        self.api = stack.enter_context(self.client(Authorization=f"Bearer {self.command('apikey', 'member')}"))
        self.web.get(self.command("signin", "member"))
        self._ids = (change["id"] for change in self.api.post("/api/v1/sync", json={}).json()["changes"])

    def client(self, **headers: str) -> httpx2.Client:
        hooks: Any = {"response": [_must_succeed]}
        return httpx2.Client(base_url=self.address, headers=headers, event_hooks=hooks, timeout=600, trust_env=False)

    def fill(self, text: str) -> str:
        """Each ID becomes a unit that no call has used yet."""
        return re.sub("ID", lambda _: next(self._ids), text)

    def post(self, path: str, browser: httpx2.Client | None = None, **fields: object) -> httpx2.Response:
        browser = browser or self.web
        return browser.post(path, data=fields | {"csrfmiddlewaretoken": browser.cookies["cq_csrf"]})


def _must_succeed(response: httpx2.Response) -> None:
    if response.is_error:
        raise SystemExit(f"{response.request.url} gave {response.status_code}")


def _found(pattern: str, response: httpx2.Response) -> str:
    found: str = re.findall(pattern, response.text)[0]
    return found


def _agent_calls(site: Site) -> Groups:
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


def _browser_calls(site: Site) -> Groups:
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


def _print_table(times: Times, sizes: list[int], each: bool) -> None:
    print(f"| ms | {'each' if each else 'slowest'} | {' | '.join(f'{size:,} units' for size in sizes)} |")
    print("|---|---|" + "--:|" * len(sizes))
    for group in dict.fromkeys(group for group, _ in times):
        members = sorted((key for key in times if key[0] == group), key=lambda key: -times[key][-1])
        for key in members if each else members[:1]:
            name = key[1] if each else f"{key[1]}, of {len(members)}" if len(members) > 1 else ""
            print(f"| {group} | {name} | {' | '.join(map(figure, times[key]))} |")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="benchmark pages", description=__doc__)
    parser.add_argument(
        "--sizes", nargs="+", type=int, default=[1_000, 100_000], metavar="N", help="each 1,000 or more"
    )
    parser.add_argument("--each", action="store_true", help="print every call, not only the slowest of each kind")
    parser.add_argument("--work", type=Path, default=Path(".benchmarks"), help="folder for the cached corpora")
    options = parser.parse_args(argv)
    if min(options.sizes) < 1000:
        parser.error("--sizes: the calls use up units, so each size must be at least 1,000")
    options.work.mkdir(parents=True, exist_ok=True)
    times: Times = {}
    with tempfile.TemporaryDirectory(dir=options.work) as scratch, ExitStack() as stack:
        sites = [Site(Path(scratch, str(place)), options.work, size, times) for place, size in enumerate(options.sizes)]
        for site in sites:
            site.run_small_commands()
            site.start(stack)
        for calls_for in (_agent_calls, _browser_calls):
            by_size = [calls_for(site) for site in sites]
            for group, calls in by_size[0].items():
                for name in calls:
                    turns = {str(place): groups[group][name] for place, groups in enumerate(by_size)}
                    times[group, name] = [timing.median for timing in interleave(turns, ROUNDS).values()]
    _print_table(times, options.sizes, options.each)
