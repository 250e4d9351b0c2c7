"""What `cq sign` and `cq verify` ask. Keys are registered on the keys page alone, never by an agent's credential."""

from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.keys import NEEDS_KEY, InvalidKeyError
from accounts.models import SigningKey
from accounts.signing import statement_for
from cq_site.api.access import reader


class OwnSigningKeys(APIView):
    def get(self, request: Request) -> Response:
        if (user := reader(request)) is None:
            raise InvalidKeyError(NEEDS_KEY)
        fingerprints = user.signing_keys.filter(revoked_at=None).values_list("fingerprint", flat=True)
        return Response({"statement": statement_for(user), "fingerprints": list(fingerprints)})


class OneSigningKey(APIView):
    def get(self, request: Request, fingerprint: str) -> Response:
        key = SigningKey.objects.filter(fingerprint=fingerprint.upper()).select_related("user").first()
        if key is None:
            raise NotFound("No signing key has this fingerprint.")
        return Response({"signer": key.user.username, "armored": key.armored, "revoked": key.revoked_at is not None})
