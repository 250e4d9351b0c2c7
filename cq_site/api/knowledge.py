"""Upstream's routes for units, with text search added."""

from collections.abc import Mapping
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cq_client.core.errors import InvalidInputError
from cq_client.core.schema import validate
from cq_client.core.search.query import Query
from cq_client.core.upstream import flatten, for_upstream_clients
from cq_site.api.access import reader, writer
from cq_site.api.inputs import ConfirmationInput, ProposalOptions, SearchInput
from knowledge.catalog import statistics
from knowledge.documents import document
from knowledge.models import Unit
from knowledge.search import search
from knowledge.spaces import home_space
from review.entry.proposals import Proposal, propose
from review.trust.voting import confirm, flag


class Knowledge(APIView):
    serves_upstream_clients = True

    def get(self, request: Request) -> Response:
        given = request.query_params
        lists = {name: given.getlist(name) or None for name in ("domains", "languages", "frameworks")}
        return _results(request, {**given.dict(), **lists, "text": given.get("q")})

    def post(self, request: Request) -> Response:
        caller = writer(request, "propose")
        options = validate(ProposalOptions, request.data)
        fields = flatten(dict(request.data))
        proposal = propose(caller.user, home_space(caller), fields, signature=options.signature, force=options.force)
        return proposal_reply(proposal, 201)


class Search(APIView):
    def post(self, request: Request) -> Response:
        return _results(request, dict(request.data))


class Statistics(APIView):
    def get(self, request: Request) -> Response:
        return Response(statistics(reader(request)))


class Confirmations(APIView):
    serves_upstream_clients = True

    def post(self, request: Request, unit_id: str) -> Response:
        user = writer(request, "vote").user
        return unit_reply(confirm(user, unit_id, error=validate(ConfirmationInput, dict(request.data)).error), 201)


class Flags(APIView):
    serves_upstream_clients = True

    def post(self, request: Request, unit_id: str) -> Response:
        return unit_reply(flag(writer(request, "flag").user, unit_id, dict(request.data)), 201)


def unit_reply(unit: Unit, status: int = 200) -> Response:
    return Response(for_upstream_clients(document(unit)), status)


def proposal_reply(proposal: Proposal, status: int) -> Response:
    """The unit, with where it went and what was redacted among its extensions."""
    unit = document(proposal.unit)
    notes = {
        "space": unit["space"],
        "state": proposal.unit.state,
        "repeat": proposal.is_repeat,
        "redacted": proposal.redacted,
    }
    unit["extensions"] |= {f"cq:{name}": value for name, value in notes.items() if value}
    return Response(for_upstream_clients(unit), status)


def _results(request: Request, fields: Mapping[str, Any]) -> Response:
    given = validate(SearchInput, dict(fields))
    if not given.model_fields_set & {"text", "domains"}:
        raise InvalidInputError("domains", "give at least one, or a text to search for")
    matches = search(reader(request), Query(**given.__dict__))
    return Response({"data": [for_upstream_clients(match.unit, match.why) for match in matches]})
