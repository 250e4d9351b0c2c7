"""What a sync did, and how to tell a user that a cache is behind."""

from __future__ import annotations

import time

from cq_client.core.render import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.core.protocol import Operation
    from cq_client.store.servers import ServerState


class ServerReport:
    def __init__(self, url: str) -> None:
        self.url = url
        self.pushed = 0  # operations that the server applied
        self.received = 0  # changes that came down
        self.remaining = 0  # about how many are still to come
        self.pending = 0  # operations still in the outbox
        self.unsigned = 0  # units among them that wait for a signature
        self.retry_after = 0  # seconds until a rate limit lets the rest go
        self.refusals: list[str] = []
        self.problem = ""  # why the sync stopped short

    def add_refusal(self, operation: Operation, message: str) -> None:
        self.refusals.append(f"{self.url} refused to {operation['kind']} {operation['unit_id']}: {one_line(message)}")

    @property
    def why_pending(self) -> str:
        if self.problem:
            return self.problem
        if self.retry_after:
            return f"it limits the rate, and sending resumes in {self.retry_after} s"
        if self.unsigned:
            return "a signature is needed; run `cq sync` in a terminal"
        if self.remaining:
            return "sending goes on in the background"
        return "no key for it is set, or not the one that this was made with; see `cq status`"


class SyncReport:
    def __init__(self, servers: list[ServerReport]) -> None:
        self.servers = servers
        self.pushed = sum(server.pushed for server in servers)
        self.received = sum(server.received for server in servers)
        self.pending = sum(server.pending for server in servers)
        self.problems = [f"Could not sync with {server.url}: {server.problem}" for server in servers if server.problem]
        self.warnings = [refusal for server in servers for refusal in server.refusals] + [
            f"{server.pending} change(s) still wait for {server.url}: {server.why_pending}"
            for server in servers
            if server.pending and not server.problem
        ]

    @property
    def ok(self) -> bool:
        """Whether every server was reached."""
        return not self.problems


def behind(state: ServerState, problem: str) -> str:
    if not state.synced_at:
        return f"The cache of {state.url} is behind (never synced): {problem}"
    minutes = max(0, int(time.time() - state.synced_at)) // 60
    age = f"{minutes} min" if minutes < 120 else f"{minutes // 60} h" if minutes < 2880 else f"{minutes // 1440} days"
    return f"The cache of {state.url} is behind (synced {age} ago): {problem}"
