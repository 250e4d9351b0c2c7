"""The status and body for each way in which a request can fail."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from accounts.keys import InvalidKeyError
from cq_client.core.errors import CqError, RateLimitedError
from cq_client.core.protocol import PROTOCOL_HEADER

logger = logging.getLogger(__name__)


def refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InvalidKeyError):
        return Response({"detail": str(error), "code": error.code}, 401, headers={"WWW-Authenticate": "Bearer"})
    if isinstance(error, RateLimitedError):
        # Upstream's clients drop a proposal on 429, and keep it on 503.
        upstream_route = getattr(context["view"], "serves_upstream_clients", False)
        status = 503 if upstream_route and PROTOCOL_HEADER not in context["request"].headers else 429
        return Response({"detail": str(error)}, status, headers={"Retry-After": str(error.retry_after)})
    if isinstance(error, CqError):
        return Response({"detail": str(error)}, error.http_status)
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent):
        return Response({"detail": f"A request holds at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE} bytes."}, 413)
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed: %s", type(error).__name__)
        return Response({"detail": "The database is unavailable. Try again."}, 503, headers={"Retry-After": "5"})
    return exception_handler(error, context)
