"""Finds failures that an agent solved, for it to write up as units. Nothing here stores anything."""

from __future__ import annotations

from pathlib import Path

from cq_client.core.errors import InvalidInputError
from cq_client.reflect.candidates import new_candidates
from cq_client.reflect.render import render_candidates
from cq_client.reflect.sources import is_host_transcript, latest_conversation

REPLY_BYTES = 12_000


def reflect_for_agent(path: str | None) -> str:
    """The reply of the MCP tool. An agent can be talked into anything, so it may name only a host's transcript."""
    project = Path.cwd()
    if path and not is_host_transcript(path):
        raise InvalidInputError(
            "path", "not a transcript in Claude Code's, Codex's or pi's own folder; leave it out for this conversation"
        )
    files = [Path(path).expanduser()] if path else latest_conversation(project)
    return render_candidates(new_candidates(files, project), REPLY_BYTES)
