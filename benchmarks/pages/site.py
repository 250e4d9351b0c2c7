"""The server that is timed, and its commands."""

import json
import re
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

import httpx2

from benchmarks import corpus
from benchmarks.speed.server import CQ_SERVER, serving
from benchmarks.timing import clean_environment, run, timed
from cq_client.core.protocol import MAX_CHANGES

METRICS_TOKEN = "only-for-the-benchmark"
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

    def timed(self, group: str, name: str) -> AbstractContextManager[None]:
        return timed(self._times.setdefault((group, name), []))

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
