"""The route that our own client speaks; `cq_client.core.protocol` describes it."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.keys import Caller
from accounts.rates import client_address
from cq_client.core.protocol import PROTOCOL, PROTOCOL_HEADER, Result, SyncReply
from cq_client.core.schema import validate
from cq_site.api.access import reader
from cq_site.api.inputs import SyncInput
from cq_site.api.operations import apply_operations
from knowledge.feed import Cursor, knows_history, read_page
from knowledge.spaces import home_space


class Sync(APIView):
    def post(self, request: Request) -> Response:
        spoken = request.headers.get(PROTOCOL_HEADER, str(PROTOCOL))
        if spoken != str(PROTOCOL):
            message = f"This server speaks sync protocol {PROTOCOL}. Upgrade cq with the line on its connect page."
            return Response({"detail": message, "code": "upgrade"}, 426)
        given = validate(SyncInput, dict(request.data))
        user, caller = reader(request), request.auth if isinstance(request.auth, Caller) else None
        home = home_space(caller).key if caller else ""
        # The moment of joining tells a user from a later one of the same name.
        identity = f"{user}/{user.date_joined:%Y%m%d%H%M%S}/{home}" if user else ""
        cursors = {space: Cursor.parse(text) for space, text in given.cursors.items()}
        reset = given.identity not in (None, identity) or not knows_history(user, cursors)
        results: list[Result] = []
        if reset:
            cursors = {}
        elif caller:
            results = apply_operations(caller, client_address(request), given.operations)
        else:
            results = [
                {"key": op.key, "status": "refused", "message": "Writing needs a key."} for op in given.operations
            ]
        page = read_page(user, cursors, 0 if reset else given.limit)
        reply: SyncReply = {
            "identity": identity,
            "user": user.username if user else "",
            "home": home,
            "reset": reset,
            "results": results,
            "spaces": page.spaces,
            "changes": page.changes,
            "more": any(space["remaining"] for space in page.spaces),
        }
        return Response(reply)
