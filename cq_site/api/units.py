"""Our routes for one unit: reading, editing, withdrawing, superseding and nominating it."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cq_client.core.schema import validate
from cq_client.core.upstream import flatten
from cq_site.api.access import reader, writer
from cq_site.api.inputs import ProposalOptions, SuccessorInput
from cq_site.api.knowledge import proposal_reply, unit_reply
from knowledge.search import find_unit
from review.entry.proposals import nominate, public_content
from review.upkeep.editing import revise, supersede, withdraw


class OneUnit(APIView):
    def get(self, request: Request, unit_id: str) -> Response:
        return unit_reply(find_unit(reader(request), unit_id))

    def put(self, request: Request, unit_id: str) -> Response:
        user = writer(request, "propose").user
        signature = validate(ProposalOptions, dict(request.data)).signature
        return proposal_reply(revise(user, unit_id, flatten(dict(request.data)), signature=signature), 202)

    def delete(self, request: Request, unit_id: str) -> Response:
        return unit_reply(withdraw(writer(request, "propose").user, unit_id))


class Successor(APIView):
    def put(self, request: Request, unit_id: str) -> Response:
        user = writer(request, "propose").user
        return unit_reply(supersede(user, unit_id, validate(SuccessorInput, dict(request.data)).successor_id))


class Nominations(APIView):
    def get(self, request: Request, unit_id: str) -> Response:
        user = writer(request, "vote").user
        return Response(public_content(user, find_unit(user, unit_id)))

    def post(self, request: Request, unit_id: str) -> Response:
        user = writer(request, "nominate").user
        return proposal_reply(nominate(user, find_unit(user, unit_id)), 201)
