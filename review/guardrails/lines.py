"""Screens one line of a JSON Lines file, as its author wrote it: nothing is redacted or cut first."""

import json
from typing import Any

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.redaction import find_credentials
from cq_client.core.search.failure import failure_excerpt
from cq_client.core.upstream import flatten
from review.guardrails import Screening, credentials, refused, screen
from review.guardrails.findings import finding


def screen_line(line: str) -> Screening:
    try:
        fields = flatten(_json_object(line))
        outputs = _outputs(fields)
    except InvalidInputError as error:
        return refused(error)
    # Of a long output only the excerpt would be shown, but a credential anywhere in it blocks.
    errors = [failure_excerpt(output) if len(output) > limits.ERROR else output for output in outputs]
    leaks = [
        finding("credentials", credentials.leak(f"errors.{index}", *span))
        for index, output in enumerate(outputs)
        if len(output) > limits.ERROR
        for span in find_credentials(output)[:1]
    ]
    return Screening(leaks + screen(fields | {"errors": errors}, commons=True).findings)


def _outputs(fields: dict[str, Any]) -> list[str]:
    listed = fields.get("errors") or []
    outputs = [*listed, fields.get("error") or ""] if isinstance(listed, list) else [None]
    if not all(isinstance(output, str) and len(output) <= limits.RAW_OUTPUT for output in outputs):
        raise InvalidInputError("errors", f"must be texts of at most {limits.RAW_OUTPUT} characters")
    return list(filter(None, outputs))


def _json_object(line: str) -> dict[str, Any]:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        raise InvalidInputError("line", "is not valid JSON") from None
    if not isinstance(data, dict):
        raise InvalidInputError("line", "must be a JSON object")
    return data
