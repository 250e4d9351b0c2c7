"""The status and body for each way in which a request can fail."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent
from rest_framework.response import Response
from rest_framework.views import exception_handler

from accounts.refusals import DATABASE_FAULTS, UNAVAILABLE, refusal_of
from cq_client.core.errors import CqError, InvalidInputError, RateLimitedError
from cq_client.core.protocol import PROTOCOL_HEADER

logger = logging.getLogger(__name__)


def refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFieldsSent):
        error = InvalidInputError("query", f"has over {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS} parameters")
    if isinstance(error, CqError):
        body, status, headers = refusal_of(error)
    elif isinstance(error, DATABASE_FAULTS):
        logger.error("The database failed: %s", error)
        body, status, headers = UNAVAILABLE
    else:
        return exception_handler(error, context)
    if isinstance(error, RateLimitedError) and _may_be_upstream_client(context):
        status = 503  # they drop a proposal on 429, and keep it on 503
    return Response(body, status, headers=headers)


def _may_be_upstream_client(context: dict[str, Any]) -> bool:
    upstream_route = getattr(context["view"], "serves_upstream_clients", False)
    return upstream_route and PROTOCOL_HEADER not in context["request"].headers
