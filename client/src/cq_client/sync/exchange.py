"""One round of the sync protocol: a batch of the outbox goes up, and the next of the feed comes down."""

import hashlib
import time
from dataclasses import dataclass, field

from cq_client.core import protocol
from cq_client.core.protocol import Operation, SyncReply, SyncRequest
from cq_client.core.units import timestamp
from cq_client.hooks.journal import tip_counts
from cq_client.settings import Server, Settings
from cq_client.store import outbox, servers
from cq_client.store.database import Store
from cq_client.store.servers import ServerState
from cq_client.store.units import encode
from cq_client.sync import credentials, feed, results
from cq_client.sync.replies import parse_reply
from cq_client.sync.report import ServerReport
from cq_client.sync.transport import Response, ServerError, Transport

_USAGE_DAYS = 60
_STALLS = 2
_PAGES_A_WRITE = 12
_BYTES_A_WRITE = 16_000_000
_BATCH_BYTES = protocol.MAX_REQUEST_BYTES * 4 // 5


class NoFeedError(ServerError):
    """The address has no sync route."""


@dataclass
class Exchange:
    store: Store
    settings: Settings
    server: Server
    transport: Transport
    report: ServerReport
    may_prompt: bool
    page_size: int
    batch_size: int = protocol.MAX_OPERATIONS
    stalls: int = 0  # rounds that got nowhere, or went back to the start
    signatures: dict[str, str | None] = field(default_factory=dict)  # by operation key, so that each is asked once

    def round(self, api: str) -> bool:
        """Returns whether another round has something to do."""
        url = self.server.url
        state = self._state()
        batch = self._next_batch(state)
        usage = self._usage(state) if not batch else []
        cursors = servers.cursors(self.store, url)
        response = self._send(api, state.identity, cursors, batch + usage)
        if response.status != 200:
            self._handle_refusal(response, batch)
            return True
        reply = parse_reply(response)
        try:
            self._read_on(api, reply, len(response.body))
        finally:
            self._store(api, state, reply, batch, usage)
        unsent = self._next_batch(self._state())
        another = reply["reset"] or reply["more"] or bool(unsent)
        moved = servers.cursors(self.store, url) != cursors or unsent != batch
        self.stalls += reply["reset"] or not moved
        if another and self.stalls > _STALLS:
            raise ServerError("its replies make no progress")
        return another

    def _read_on(self, api: str, reply: SyncReply, size: int) -> None:
        """Unless in a hurry, add the next pages to a reply: the index takes many units at once far quicker."""
        page, in_a_hurry = reply, self.page_size < protocol.MAX_CHANGES
        for _ in range(_PAGES_A_WRITE - 1):
            if not (page["more"] and page["changes"]) or in_a_hurry or size > _BYTES_A_WRITE:
                return
            cursors = {space["id"]: space["cursor"] for space in reply["spaces"]}
            response = self._send(api, reply["identity"], cursors, [])
            if response.status != 200 or (page := parse_reply(response))["reset"]:
                return  # the next round is told the same, and acts on it
            reply["changes"] += page["changes"]
            reply["spaces"], reply["more"] = page["spaces"], page["more"]
            size += len(response.body)

    def _send(self, api: str, identity: str, cursors: dict[str, str], operations: list[Operation]) -> Response:
        request: SyncRequest = {"cursors": cursors, "operations": operations, "limit": self.page_size}
        if identity:
            request["identity"] = identity
        return self.transport.request("POST", f"{api}/sync", json=request)

    def _store(
        self, api: str, state: ServerState, reply: SyncReply, batch: list[Operation], usage: list[Operation]
    ) -> None:
        url = self.server.url
        with self.store.transaction():
            self._apply(state, reply, batch)
            if any(result["status"] != "later" for result in reply["results"]) and usage and not reply["reset"]:
                servers.update(self.store, url, usage_sent=usage[0]["key"])
            servers.update(self.store, url, api=api)
        if any(change.get("purged") for change in reply["changes"]):
            with self.store.waiting_at_most(1):
                self.store.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds the purged text too

    def _state(self) -> ServerState:
        state = servers.state(self.store, self.server.url)
        if self.server == self.settings.team and not state.is_team:
            with self.store.transaction():  # its private spaces were passed over until now
                servers.drop_shelves(self.store, state.url, "NOT public")
                servers.update(self.store, state.url, is_team=True)
            return state._replace(is_team=True)
        return state

    def _next_batch(self, state: ServerState) -> list[Operation]:
        if state.limited_until > time.time() or not self.server.key:
            return []
        batch: list[Operation] = []
        proposed: set[str] = set()
        held: set[str] = set()
        size = 0
        for operation in outbox.sendable(self.store, self.server, state.identity):
            named = {operation["unit_id"], operation.get("successor_id", ""), operation.get("duplicate_of", "")}
            size += len(encode(operation).encode())
            # The server may answer a proposal with another id, so what refers to one waits for the next round.
            if batch and (len(batch) >= self.batch_size or size > _BATCH_BYTES or named & proposed):
                break
            if named & held or not self._sign(state, operation):
                held.add(operation["unit_id"])
                continue
            if operation["kind"] == "propose":
                proposed.add(operation["unit_id"])
            batch.append(operation)
        self.report.unsigned = len(held)
        return batch

    def _sign(self, state: ServerState, operation: Operation) -> bool:
        """Add a signature if one is due, and say whether the operation may go."""
        if "content" not in operation or "signature" in operation:
            return True
        space = feed.COMMONS if operation["kind"] == "nominate" else state.home
        sql = "SELECT requires_signatures FROM shelves WHERE server = ? AND space = ?"
        if operation["key"] not in self.signatures:
            required = bool(self.store.value(sql, state.url, space))
            self.signatures[operation["key"]] = credentials.signature_for(
                self.settings.home, self.server, operation["content"], required=required, may_prompt=self.may_prompt
            )
        if signature := self.signatures[operation["key"]]:
            operation["signature"] = signature
        return signature is not None

    def _usage(self, state: ServerState) -> list[Operation]:
        """Counts of tips for the team's server, when they have changed. They name no unit, command or project."""
        if not (state.identity and self.server == self.settings.team):
            return []
        today = {timestamp()[:10]: {"shown": 0, "confirmed": 0}}  # a client with no tips is active too
        days = dict(sorted((today | tip_counts(self.settings.home)).items())[-_USAGE_DAYS:])
        client = self.store.value("SELECT value FROM facts WHERE name = 'name'")
        key = hashlib.sha256(encode([client, days]).encode()).hexdigest()[:32]
        return [] if key == state.usage_sent else [{"key": key, "kind": "usage", "client": client, "days": days}]

    def _apply(self, state: ServerState, reply: SyncReply, batch: list[Operation]) -> None:
        store, url = self.store, state.url
        if reply["reset"] or not state.has_feed:
            servers.drop_cache(store, url)
        if reply["identity"]:
            if reply["reset"] or reply["identity"] != state.identity:
                outbox.replay(store, url, reply["identity"], restored=reply["identity"] == state.identity)
            outbox.bind(store, self.server, reply["identity"])
        credential = servers.credential_of(self.server)
        who = {"identity": reply["identity"], "user": reply["user"], "home": reply["home"], "credential": credential}
        servers.update(store, url, **who, has_feed=True)
        if reply["reset"]:
            return
        self._apply_results(reply, batch)
        shelves = feed.apply_spaces(store, url, reply["spaces"], state.is_team)
        if reply["changes"]:
            feed.apply_changes(store, url, shelves, reply["changes"])
            feed.evict(store, self.settings.cache_units)
        if not reply["more"]:
            servers.update(store, url, caught_up=True)
            if not servers.state(store, url).evicted:
                servers.drop_shelves(store, url, "cursor IS NULL")
        self.report.received += len(reply["changes"])
        self.report.remaining = sum(space["remaining"] for space in reply["spaces"]) if reply["more"] else 0

    def _apply_results(self, reply: SyncReply, batch: list[Operation]) -> None:
        sent = {operation["key"]: operation for operation in batch}
        for result in reply["results"]:
            if (operation := sent.pop(result["key"], None)) is None:
                continue
            if result["status"] == "later":
                self._wait(result.get("retry_after", 30))
                break
            if result["status"] == "applied":
                if "signature" in operation:  # kept for a replay
                    outbox.attach_signature(self.store, operation["key"], operation["signature"])
                results.accept(self.store, self.server.url, operation, result.get("unit_id", ""))
                self.report.pushed += 1
            else:
                self.refuse(operation, result.get("message", "no reason given"))

    def _handle_refusal(self, response: Response, batch: list[Operation]) -> None:
        """Returns only if the next round can do better."""
        if response.status in (404, 405):
            raise NoFeedError(str(response.failure()))
        if response.status in (413, 422) and len(batch) > 1:
            self.batch_size = len(batch) // 2
            return
        with self.store.transaction():
            if response.status in (413, 422) and batch:
                self.refuse(batch[0], response.detail)
                return
            if response.status == 429:
                self._wait(response.retry_after)
            elif response.status == 401 and response.json().get("code") == "user_removed":
                servers.drop_cache(self.store, self.server.url)
                servers.update(self.store, self.server.url, identity="")
            elif response.status == 401:
                outbox.release(self.store, self.server)
        raise response.failure()

    def refuse(self, operation: Operation, message: str) -> None:
        results.refuse(self.store, self.server.url, operation, message)
        self.report.add_refusal(operation, message)

    def _wait(self, seconds: int) -> None:
        servers.update(self.store, self.server.url, limited_until=time.time() + min(max(seconds, 1), 86400))
