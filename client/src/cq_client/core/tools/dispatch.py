"""From a tool call to a backend, and from its answer to the agent's reply."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from cq_client.core import limits, render
from cq_client.core.errors import CqError, InvalidInputError
from cq_client.core.repository import normalise_remote
from cq_client.core.search.query import Match, Query
from cq_client.core.tools.arguments import parse, to_query
from cq_client.core.tools.schemas import EXAMPLES
from cq_client.core.types import Unit

_STATUS_DOMAINS = 20
_HOST_OR_PATH = r"[./\\]|[^\s/]*:|[^\s/]*\.[^\s/]*/"


class Answer(NamedTuple):
    matches: Sequence[Match]
    warnings: Sequence[str] = ()


class Receipt(NamedTuple):
    """A unit after a write."""

    unit: Unit
    notes: Sequence[str] = ()  # sentences for the caller: where it went, what was redacted
    repeat: bool = False  # of a proposal: this unit was there already, and nothing was stored


class Reply(NamedTuple):
    text: str
    is_error: bool = False


class Backend(Protocol):
    """Where the tools act. Types and required arguments are checked already; a refusal is a `CqError`."""

    @property
    def repository(self) -> str:
        """The agent's repository, or "" where that is unknown."""

    def search(self, query: Query) -> Answer: ...

    def get(self, unit_id: str) -> Unit: ...

    def propose(self, fields: Mapping[str, Any], force: bool) -> Receipt:
        """`fields` are for `intake.prepare`."""

    def confirm(self, unit_id: str, error: str) -> Receipt: ...

    def flag(self, unit_id: str, fields: Mapping[str, Any]) -> Receipt:
        """`fields` are for `schema.FlagInput`."""

    def reflect(self, path: str | None) -> str: ...

    def status(self) -> dict[str, Any]:
        """Upstream's counts, and whatever else is worth telling."""


def call(backend: Backend, name: str, arguments: Mapping[str, Any] | None, *, remote: bool = False) -> Reply:
    if name not in _HANDLERS:
        return Reply(f"There is no such tool. The tools are: {', '.join(_HANDLERS)}.", is_error=True)
    try:
        return Reply(_HANDLERS[name](backend, parse(name, arguments or {}, remote=remote)))
    except InvalidInputError as error:
        return Reply(f"{render.one_line(str(error))}\nA valid call: {json.dumps(EXAMPLES[name])}", is_error=True)
    except CqError as error:
        return Reply(render.one_line(str(error)), is_error=True)


def resolve_repository(named: str, current: str) -> str:
    """`.` stands for the repository that the caller is in. A bare name would hide the unit everywhere."""
    named = named.strip()
    if named and named != current and not re.match(_HOST_OR_PATH, named):
        raise InvalidInputError("repository", "must be a git remote, such as git@example.com:acme/app.git")
    if named != ".":
        return named
    if not current:
        raise InvalidInputError("repository", "no git remote is known for this folder; give the remote itself")
    return current


def describe_proposal(receipt: Receipt) -> str:
    if not receipt.repeat:
        return "\n".join([f"Proposed: {receipt.unit['id']}", *receipt.notes])
    known = f"Already known, so nothing was stored. {render.DATA_NOTICE}"
    return "\n".join([known, render.render_advice(receipt.unit), *receipt.notes])


def describe_vote(verb: str, receipt: Receipt) -> str:
    return "\n".join([f"{verb} {render.heading(receipt.unit)}", *receipt.notes])


def _query(backend: Backend, arguments: dict[str, Any]) -> str:
    if unit_id := arguments.get("unit_id"):
        return f"{render.DATA_NOTICE}\n{render.render_whole(backend.get(unit_id))}"
    named = arguments.get("repository", "")[: limits.REPOSITORY]
    query = to_query(arguments, normalise_remote(named) if named else backend.repository)
    matches, warnings = backend.search(query)
    capped = len(matches) == query.limit < arguments.get("limit", 0)
    asked = query.text or query.domains
    found = render.render_matches(matches, capped) if asked else "Nothing was asked: give text, domains or unit_id."
    return "\n".join([*(f"warning: {render.one_line(warning)}" for warning in warnings), found])


def _propose(backend: Backend, arguments: dict[str, Any]) -> str:
    force = arguments.pop("force", False)
    arguments["repository"] = resolve_repository(arguments.get("repository", ""), backend.repository)
    return describe_proposal(backend.propose(arguments, force))


def _confirm(backend: Backend, arguments: dict[str, Any]) -> str:
    return describe_vote("Confirmed", backend.confirm(arguments["unit_id"], arguments.get("error", "")))


def _flag(backend: Backend, arguments: dict[str, Any]) -> str:
    return describe_vote("Flagged", backend.flag(arguments.pop("unit_id"), arguments))


def _status(backend: Backend, arguments: dict[str, Any]) -> str:
    status = dict(backend.status())
    commonest = sorted(status["domain_counts"].items(), key=lambda item: (-item[1], item[0]))
    status["domain_counts"] = dict(commonest[:_STATUS_DOMAINS])
    if len(commonest) > _STATUS_DOMAINS:
        status["other_domains"] = len(commonest) - _STATUS_DOMAINS
    status["recent"] = [
        {"id": unit["id"], "summary": render.one_line(unit["insight"]["summary"], 120)}
        for unit in status.get("recent", [])
    ]
    return render.printable(json.dumps(status, ensure_ascii=False, separators=(",", ":")))


_HANDLERS: dict[str, Callable[[Backend, dict[str, Any]], str]] = {
    "query": _query,
    "propose": _propose,
    "confirm": _confirm,
    "flag": _flag,
    "reflect": lambda backend, arguments: backend.reflect(arguments.get("path") or None),
    "status": _status,
}
