"""What each route takes and gives. A test compares this list with the URLs."""

from typing import NamedTuple

from cq_client.core.protocol import SyncReply
from cq_client.core.schema import FlagInput
from cq_client.core.types import Content
from cq_site.api.inputs import ConfirmationInput, SearchInput, SuccessorInput, SyncInput
from cq_site.api.openapi import shapes
from cq_site.api.openapi.shapes import KnowledgeUnit

REFUSALS = {
    401: "The key is missing, wrong, expired or revoked.",
    403: "The key is read-only, or its user lacks the role.",
    404: "No such thing, or not one that the caller may see.",
    409: "The unit is no longer in a state that allows this.",
    413: "The request is too large.",
    422: "The input is not valid. `detail` names the field.",
    426: "The client speaks another version of the sync protocol.",
    429: "Over a rate limit. Wait for `Retry-After`.",
    503: "The database is unavailable or, for upstream's clients, a rate limit is reached. Wait for `Retry-After`.",
}
_READING = (401, 413, 422, 429, 503)
_FINDING = (*_READING, 404)
_WRITING = (*_FINDING, 403, 409)


class Route(NamedTuple):
    name: str
    method: str
    path: str
    summary: str
    reply: object
    refusals: tuple[int, ...]
    status: int = 200
    body: object = None
    query: object = None


_PROPOSAL = shapes.NestedProposal | shapes.FlatProposal
_UNIT = "/knowledge/{unit_id}"

# fmt: off
ROUTES = (
    Route("query", "get", "/knowledge", "Find units by tags, by the text `q`, or by both. The best comes first.",
          shapes.Results, _READING, query=SearchInput),
    Route("search", "post", "/knowledge/search", "The same, for raw error output that is too long for a URL.",
          shapes.Results, _READING, body=SearchInput),
    Route("propose", "post", "/knowledge", "Propose a unit to the key's space. A repeat gives the unit that is there.",
          KnowledgeUnit, _WRITING, 201, _PROPOSAL),
    Route("statistics", "get", "/knowledge/stats", "Count the live units that the caller may see.",
          shapes.Statistics, _READING),
    Route("read", "get", _UNIT, "Read one unit, also by an old id.",
          KnowledgeUnit, _FINDING),
    Route("revise", "put", _UNIT, "Offer a new wording. In a shared space the old one is served until it is approved.",
          KnowledgeUnit, _WRITING, 202, _PROPOSAL),
    Route("withdraw", "delete", _UNIT, "Take one's own unit out of use.",
          KnowledgeUnit, _WRITING),
    Route("confirm", "post", f"{_UNIT}/confirmations", "Say that the unit helped, and on which further error.",
          KnowledgeUnit, _WRITING, 201, ConfirmationInput),
    Route("flag", "post", f"{_UNIT}/flags", "Say that the unit is wrong.",
          KnowledgeUnit, _WRITING, 201, FlagInput),
    Route("preview_nomination", "get", f"{_UNIT}/nominations", "Show exactly what a nomination would make public.",
          Content, _WRITING),
    Route("nominate", "post", f"{_UNIT}/nominations", "Offer a copy to the commons. The reply is that copy.",
          KnowledgeUnit, _WRITING, 201),
    Route("supersede", "put", f"{_UNIT}/successor", "Replace the unit by another.",
          KnowledgeUnit, _WRITING, body=SuccessorInput),
    Route("sync", "post", "/sync", "Apply a client's outbox, each operation once, and read the feed of changes.",
          SyncReply, (*_READING, 403, 426), body=SyncInput),
    Route("own_signing_keys", "get", "/signing-keys", "List the caller's signing keys, and what to sign to add one.",
          shapes.OwnSigningKeys, _READING),
    Route("signing_key", "get", "/signing-keys/{fingerprint}", "Read a public signing key, to verify a unit.",
          shapes.SigningKey, _FINDING),
    Route("health", "get", "/health", "Say that the server runs. Needs no key.",
          shapes.Health, ()),
)
# fmt: on
