"""Writes as a user makes them: stored first, then offered to the server at once, with a word on where they stand."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cq_client.core.errors import ConflictError, InvalidInputError, UnknownUnitError
from cq_client.core.intake import prepare, prepare_errors, redact_strings
from cq_client.core.schema import FlagInput, validate
from cq_client.core.tools import Receipt
from cq_client.core.units import repeat_key
from cq_client.hooks import journal
from cq_client.settings import Server, Settings
from cq_client.store import authoring, outbox, servers, sharing, units, voting
from cq_client.store.database import Store
from cq_client.store.sharing import Nomination, Shared
from cq_client.store.units import Row
from cq_client.sync.report import ServerReport

_WRITE_SECONDS = 3.0
_PAUSE_SECONDS = 30
_RETIRING = ("withdraw", "supersede")
_FATES = {
    "approved": "It is on {place}, in use.",
    "waiting": "Sent to {place}, where it awaits review.",
    "rejected": "It was rejected on {place}: {reason}",
    "removed": "It was removed from {place}: {reason}",
}


@dataclass
class Writer:
    store: Store
    settings: Settings
    sync_later: Callable[[], None]
    outwaited: dict[str, float]  # when a write of this process last ran out of time, by server

    def find(self, unit_id: str) -> Row:
        """An id that is not here may be newer than the cache, so the servers are asked before it counts as unknown."""
        for server in self.settings.servers:
            try:
                return units.find(self.store, unit_id)
            except UnknownUnitError:
                self._try_sync(server, catch_up=True)
        return units.find(self.store, unit_id)

    def propose(self, fields: Mapping[str, Any], *, force: bool = False, local: bool = False) -> Receipt:
        content, redacted = prepare({**fields, "error": _error_text(self.settings.home, fields.get("error"))})
        team, key = None if local else self.settings.team, None
        with self.store.transaction():
            row, repeat = authoring.propose(self.store, content, force)
            same_text = repeat_key(row.unit) == repeat_key(content)
            if team and same_text and not authoring.server_of(self.store, row):
                key = authoring.send(self.store, team, row.unit)
        notes = _redaction_notes([] if repeat else redacted)
        if repeat:
            insist = "" if same_text else " If yours is another fix, propose it again with force."
            notes.append(f"If it worked for you, confirm it, with your error.{insist}")
            if (sent := outbox.proposal_of(self.store, row.unit["id"])) and sent.fate == "rejected" and not row.server:
                notes.append(_FATES["rejected"].format(place=sent.server, reason=sent.reason))
        elif not key:
            notes.append("Stored on this machine only.")
        receipt = self._deliver(row, key, notes)
        return receipt._replace(repeat=repeat)

    def confirm(self, unit_id: str, error: str) -> Receipt:
        redacted: list[str] = []
        excerpts = prepare_errors({"error": _error_text(self.settings.home, error)}, redacted)
        with self._changing(unit_id) as row:
            key = voting.vote(self.store, self.settings, row, "confirm", error="".join(excerpts))
        journal.record_confirmation(self.settings.home, row.unit["id"])
        return self._deliver(row, key, _redaction_notes(redacted))

    def flag(self, unit_id: str, fields: Mapping[str, Any]) -> Receipt:
        redacted: list[str] = []
        flag = validate(FlagInput, fields)
        detail = redact_strings(flag.detail, "detail", redacted)
        flag = validate(FlagInput, {**fields, "detail": detail})
        original = self.find(flag.duplicate_of).unit["id"] if flag.duplicate_of else ""
        with self._changing(unit_id) as row:
            if original == row.unit["id"]:
                raise InvalidInputError("duplicate_of", "must be another unit")
            body = {"reason": flag.reason, "detail": detail, "duplicate_of": original}
            key = voting.vote(self.store, self.settings, row, "flag", **body)
        return self._deliver(row, key, _redaction_notes(redacted))

    def edit(self, unit_id: str, changes: Mapping[str, Any]) -> Receipt:
        with self._changing(unit_id) as row:
            changes = {**changes, "error": _error_text(self.settings.home, changes.get("error"))}
            redacted, key = authoring.edit(self.store, self.settings, row, changes)
        return self._deliver(row, key, _redaction_notes(redacted))

    def retire(self, unit_id: str, successor_id: str | None = None) -> Receipt:
        successor = None if successor_id is None else self.find(successor_id)
        with self._changing(unit_id) as row:
            key = authoring.retire(self.store, self.settings, row, successor)
        return self._deliver(row, key, [])

    def share(self, unit_ids: Sequence[str] | None) -> tuple[Shared, ServerReport]:
        """None stands for every own unit that was never sent."""
        team = self.settings.require_team()
        with self.store.transaction():
            rows: Iterable[Row] = (
                sharing.never_sent(self.store) if unit_ids is None else [units.find(self.store, i) for i in unit_ids]
            )
            shared = sharing.share(self.store, team, rows)
        return shared, self._try_sync(team)

    def nominate(self, plan: Nomination) -> Receipt:
        with self.store.transaction():
            row = units.find(self.store, plan.unit_id)
            key = sharing.nominate(self.store, plan)
        return self._deliver(row, key, [])

    @contextmanager
    def _changing(self, unit_id: str) -> Iterator[Row]:
        """The unit as it is inside a new transaction. Any sync that is needed to find it comes first."""
        self.find(unit_id)
        with self.store.transaction():
            yield units.find(self.store, unit_id)

    def _deliver(self, row: Row, key: str | None, notes: list[str]) -> Receipt:
        if key:
            url = self.store.value("SELECT server FROM operations WHERE key = ?", key)
            report = self._try_sync(self.settings.server_at(url))
            notes = [*filter(None, [self._standing(key, row, report)]), *notes]
        try:
            return Receipt(units.find(self.store, row.unit["id"]).unit, notes)
        except UnknownUnitError:  # the sync brought its withdrawal
            return Receipt(row.unit, notes)

    def _standing(self, key: str, row: Row, report: ServerReport) -> str:
        """Where an operation stands. A refusal is an error unless something of the write remains here."""
        sql = "SELECT kind, unit_id, state, message, replayed FROM operations WHERE key = ?"
        kind, unit_id, state, message, replayed = self.store.execute(sql, (key,)).fetchone() or ("",) * 5
        url = report.url
        if state == "pending":
            why = report.why_pending
            return f"Stored locally only, for now. It waits in the outbox for {url}: {why}"
        if state == "refused" and replayed and row.server:
            return f"{url} was restored from a backup, and refused it ({message}). It goes again if the unit returns."
        if state == "refused":
            if row.server or kind == "nominate" or (kind in _RETIRING and units.cached(self.store, url, unit_id)):
                raise ConflictError(message)
            return f"Stored locally only. {url} refused it: {message}"
        if not (sent := outbox.submission_by(self.store, url, unit_id, kind)):
            return ""
        space = "commons" if sent.to_commons else servers.state(self.store, url).home
        place = f"{url} ({space})" if space else url
        return _FATES.get(sent.fate, _FATES["waiting"]).format(place=place, reason=sent.reason)

    def _try_sync(self, server: Server, catch_up: bool = False) -> ServerReport:
        from cq_client.sync.engine import sync_server

        url, is_configured = server.url, server in self.settings.servers
        # A batch of writes waits for a hung server once, not once each.
        if not is_configured or time.monotonic() < self.outwaited.get(url, -_PAUSE_SECONDS) + _PAUSE_SECONDS:
            report = ServerReport(url)
            report.problem = "it did not answer in time" if is_configured else "it is not configured here"
            report.pending = outbox.count_pending(self.store, url)
            return report
        deadline = time.monotonic() + (self.settings.timeout or _WRITE_SECONDS)
        report = sync_server(self.store, self.settings, server, deadline=deadline, catch_up=catch_up)
        if report.problem and time.monotonic() >= deadline:
            self.outwaited[url] = time.monotonic()
        elif not report.problem and (report.remaining or report.retry_after):
            self.sync_later()
        return report


def _error_text(home: str, error: Any) -> Any:
    """The output that a hook captured, if `error` refers to one."""
    if not (isinstance(error, str) and error.strip().startswith(journal.CAPTURED) and len(error.split()) == 1):
        return error
    if (text := journal.captured_error(home, error)) is None:
        raise InvalidInputError("error", "no captured output has this reference any more; give the output itself")
    return text


def _redaction_notes(redacted: list[str]) -> list[str]:
    return [f"Redacted: {', '.join(dict.fromkeys(redacted))}."] if redacted else []
