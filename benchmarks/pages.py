"""How long each page, route and server command takes as a space grows."""

import argparse
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import httpx2

from benchmarks import corpus
from benchmarks.speed.server import CQ_SERVER, serving
from benchmarks.timing import clean_environment, figure, interleave, run

ROUNDS = 20
Call = Callable[[int], object]


def _calls(address: str, environment: dict[str, str], size: int) -> dict[str, Call]:
    key = run([CQ_SERVER, "apikey", "member"], environment)
    web = httpx2.Client(base_url=address, event_hooks={"response": [_must_succeed]})
    api = httpx2.Client(
        base_url=f"{address}/api/v1", headers={"Authorization": f"Bearer {key}"}, event_hooks=web.event_hooks
    )
    web.get(run([CQ_SERVER, "signin", "member"], environment))
    web.get("/")
    web.headers["X-CSRFToken"] = web.cookies["cq_csrf"]
    feed = api.post("sync", json={"limit": ROUNDS + 1}).json()
    ids = [change["id"] for change in feed["changes"]]
    errors, tags = corpus.error_queries(ROUNDS + 1, size), corpus.tag_queries(ROUNDS + 1, seed=1)
    fresh = list(corpus.units(ROUNDS + 1, seed=1))

    def page(path: str) -> Call:
        return lambda number: web.get(path.replace("ID", ids[number]))

    fixed = ["/", "/browse/", "/units/ID/", "/units/ID/edit/", "/units/ID/nominate/", "/write/", "/proposals/"]
    fixed += ["/insights/", "/connect/", "/keys/", "/organizations/", "/admin/", "/readyz"]
    return {f"`{path}`": page(path) for path in fixed} | {
        "`/`, searching for an error": lambda number: web.post("/", data={"text": errors[number]}),
        "`/browse/`, two filters": lambda number: web.get(
            "/browse/", params={"domain": tags[number]["domains"][0], "confidence": "0.7-1.0"}
        ),
        "API: propose": lambda number: api.post("knowledge", json=fresh[number]),
        "API: confirm": lambda number: api.post(f"knowledge/{ids[number]}/confirmations"),
        "API: flag": lambda number: api.post(f"knowledge/{ids[number]}/flags", json={"reason": "stale"}),
        "API: one unit": lambda number: api.get(f"knowledge/{ids[number]}"),
        "API: stats": lambda number: api.get("knowledge/stats"),
        "API: sync, no changes": lambda number: api.post("sync", json={"limit": 0}),
        "`cq-server review list`": lambda number: run([CQ_SERVER, "review", "list"], environment),
    }


def _must_succeed(response: httpx2.Response) -> None:
    if response.is_error:
        raise SystemExit(f"{response.request.url} gave {response.status_code}")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="benchmark pages", description=__doc__)
    parser.add_argument("--sizes", nargs=2, type=int, default=[1_000, 100_000], metavar="N")
    parser.add_argument("--work", type=Path, default=Path(".benchmarks"), help="folder for the cached corpora")
    options = parser.parse_args(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as scratch, ExitStack() as stack:
        by_size = []
        for size in options.sizes:
            environment = clean_environment(CQ_DATA_DIR=Path(scratch, str(size)))
            run([CQ_SERVER, "adduser", "member", "--org", "team", "--role", "admin"], environment)
            run(
                [CQ_SERVER, "import", corpus.corpus_file(options.work, size), "--org", "team", "--approve"], environment
            )
            by_size.append(_calls(stack.enter_context(serving(environment)), environment, size))
        print("| median, ms | {:,} units | {:,} units | growth |\n|---|--:|--:|--:|".format(*options.sizes))
        for name in by_size[0]:
            small, large = interleave({"small": by_size[0][name], "large": by_size[1][name]}, ROUNDS).values()
            print(
                f"| {name} | {figure(small.median)} | {figure(large.median)} | {figure(large.median / small.median)}x |"
            )
