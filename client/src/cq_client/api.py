"""The Python API. Its methods take the MCP tools' arguments, and raise `CqError` with the same messages."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Self

from cq_client import settings
from cq_client.backend import LocalBackend
from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.tools.arguments import coerce, parse, to_query
from cq_client.core.tools.dispatch import resolve_repository
from cq_client.models import KnowledgeUnit, Results
from cq_client.store import servers, units
from cq_client.sync.report import SyncReport

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from cq_client.store.sharing import Nomination, Shared
    from cq_client.store.transfer import Imported
    from cq_client.sync.report import ServerReport

_EDITABLE = ("summary", "detail", "action", "domains", "languages", "frameworks", "pattern", "dead_ends", "extensions")


class Client:
    """Settings come from the arguments, then the environment, then what `cq login` and `cq follow` saved.

    `folder` decides which repository's units are shown. One client may be shared between threads.
    """

    def __init__(
        self,
        addr: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float | str | None = None,
        home: str | os.PathLike[str] | None = None,
        folder: str | os.PathLike[str] = ".",
    ) -> None:
        self.settings = settings.load(home, addr, api_key, timeout)
        self._backend = LocalBackend(self.settings, os.path.abspath(folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._backend.close()

    def query(
        self,
        domains: Sequence[str] | None = None,
        *,
        text: str = "",
        languages: Sequence[str] | None = None,
        frameworks: Sequence[str] | None = None,
        pattern: str = "",
        limit: int = limits.DEFAULT_RESULTS,
        unit_id: str = "",
    ) -> Results:
        """The best units for raw error output or a question, for tags, or for both."""
        if unit_id:
            return Results([KnowledgeUnit(self._backend.get(unit_id))], [])
        tags = {"domains": domains, "languages": languages, "frameworks": frameworks, "pattern": pattern}
        query = to_query(parse("query", {**tags, "text": text, "limit": limit}), self._backend.repository)
        matches, warnings = self._backend.search(query)
        return Results([KnowledgeUnit(match.unit, why=match.why) for match in matches], warnings)

    def propose(
        self,
        summary: str,
        detail: str,
        action: str,
        domains: Sequence[str],
        *,
        languages: Sequence[str] | None = None,
        frameworks: Sequence[str] | None = None,
        pattern: str = "",
        error: str = "",
        dead_ends: Sequence[str] | None = None,
        repository: str = "",
        extensions: dict[str, Any] | None = None,
        force: bool = False,
        local: bool = False,
    ) -> KnowledgeUnit:
        """Store a fix and, unless `local`, send it to the team's server. A repeat returns the unit that is there."""
        text = {"summary": summary, "detail": detail, "action": action, "error": error, "dead_ends": dead_ends}
        tags = {"domains": domains, "languages": languages, "frameworks": frameworks, "pattern": pattern}
        fields = parse("propose", {**text, **tags, "repository": repository, "extensions": extensions})
        fields["repository"] = resolve_repository(fields.get("repository", ""), self._backend.repository)
        return KnowledgeUnit(*self._backend.writer.propose(fields, force=force, local=local))

    def confirm(self, unit_id: str, *, error: str = "") -> KnowledgeUnit:
        """`error` is output that the unit just cured. It becomes a further way to find the unit."""
        return KnowledgeUnit(*self._backend.confirm(unit_id, error))

    def flag(self, unit_id: str, reason: str, *, detail: str = "", duplicate_of: str = "") -> KnowledgeUnit:
        fields = {"reason": reason, "detail": detail, "duplicate_of": duplicate_of}
        return KnowledgeUnit(*self._backend.flag(unit_id, fields))

    def status(self) -> dict[str, Any]:
        return self._backend.status()

    def edit(self, unit_id: str, **changes: Any) -> KnowledgeUnit:
        """Replace the fields that are given. `error` adds an error, and `errors` replaces them all."""
        if unknown := changes.keys() - {*_EDITABLE, "error", "errors", "repository"}:
            raise InvalidInputError(min(unknown), "is not a field that can be edited")
        changes = {name: value for name, value in changes.items() if value is not None}
        if "repository" in changes:
            changes["repository"] = resolve_repository(changes["repository"], self._backend.repository)
        return KnowledgeUnit(*self._backend.writer.edit(unit_id, changes))

    def withdraw(self, unit_id: str) -> KnowledgeUnit:
        return KnowledgeUnit(*self._backend.writer.retire(unit_id))

    def supersede(self, unit_id: str, successor_id: str) -> KnowledgeUnit:
        return KnowledgeUnit(*self._backend.writer.retire(unit_id, coerce("successor_id", successor_id, "string")))

    def history(self, unit_id: str) -> list[KnowledgeUnit]:
        """The revisions that were replaced on this machine, then the present one, even if it is out of use."""
        unit = self._backend.find(unit_id).unit
        earlier = [revision for revision in units.history(self._backend.store, unit["id"]) if revision != unit]
        return [KnowledgeUnit(revision) for revision in (*earlier, unit)]

    def share(self, unit_ids: Sequence[str] | None = None) -> tuple[Shared, ServerReport]:
        """Send local units to the team: those named, or all that were never sent."""
        return self._backend.writer.share(None if unit_ids is None else coerce("unit_ids", unit_ids, "array"))

    def plan_nomination(self, unit_id: str, *, to: str = "") -> Nomination:
        """What `nominate` would make public, and on which server."""
        from cq_client.store.sharing import plan_nomination

        return plan_nomination(self._backend.store, self.settings, self._backend.find(unit_id), to)

    def nominate(self, unit: str | Nomination, *, to: str = "") -> KnowledgeUnit:
        """Nominate a unit to a commons, by its id or by a plan that the user has seen."""
        from cq_client.store.sharing import Nomination

        plan = unit if isinstance(unit, Nomination) else self.plan_nomination(unit, to=to)
        return KnowledgeUnit(*self._backend.writer.nominate(plan))

    def import_file(self, path: str | os.PathLike[str]) -> Imported:
        """Add the units of a JSON Lines file or an upstream database as local ones: all of them, or none."""
        from cq_client.core.importing import read_units
        from cq_client.store.transfer import import_units
        from cq_client.upstream_db import note_import

        with self._backend.store.transaction():
            report = import_units(self._backend.store, read_units(path))
        note_import(self.settings.home, path)
        return report

    def export(self, *, local: bool = False) -> Iterator[KnowledgeUnit]:
        """Every unit that a query can return, or with `local` this machine's own. Own superseded ones come too."""
        from cq_client.store.transfer import export_units

        return map(KnowledgeUnit, export_units(self._backend.store, only_own=local))

    def sync(
        self,
        *,
        patience: float = 120,
        wait_for_turn: bool = True,
        may_prompt: bool = False,
        progress: Callable[[ServerReport], None] | None = None,
    ) -> SyncReport:
        """Send the outbox and update each cache. Waits out any rate limit of up to `patience` seconds."""
        from cq_client.sync.engine import sync_fully

        store = self._backend.store
        options = {"wait_for_turn": wait_for_turn, "may_prompt": may_prompt, "progress": progress}
        return SyncReport([sync_fully(store, self.settings, s, patience, **options) for s in self.settings.servers])

    def forget(self, url: str) -> bool:
        """Stop following a server and drop its cache. Own units stay. Says whether anything was known of it."""
        from cq_client.sync.engine import turn

        url, store = settings.normalise_url(url), self._backend.store
        was_saved = settings.forget_server(url, self.settings.home)
        with turn(self.settings, url), store.transaction():
            return servers.forget(store, url) or was_saved
