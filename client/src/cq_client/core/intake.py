"""From what an author sent to what may be stored: validated, with errors cut and credentials redacted."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.redaction import mask_private, redact
from cq_client.core.schema import ContentInput, validate
from cq_client.core.search.failure import failure_excerpt
from cq_client.core.types import Content


class Prepared(NamedTuple):
    content: Content
    redacted: list[str]  # such as "GitHub token in detail"


def prepare(fields: Mapping[str, Any]) -> Prepared:
    """Clean flat fields, of which `error` or `errors` may be raw output. Preparing the result again changes nothing."""
    content = validate(ContentInput, {**fields, "errors": []}).__dict__
    redacted: list[str] = []
    clean = {field: redact_strings(value, field, redacted) for field, value in content.items()}
    clean["errors"] = prepare_errors(fields, redacted)
    if redacted or clean["errors"]:
        clean = validate(ContentInput, clean).__dict__  # a marker can be longer than what it replaced
    return Prepared(cast(Content, clean), list(dict.fromkeys(redacted)))


def prepare_errors(fields: Mapping[str, Any], redacted: list[str]) -> list[str]:
    """The lines of each raw output that state its failure, with nothing private in them."""
    outputs = fields.get("errors") or []
    if not isinstance(outputs, list) or len(outputs) > limits.ERRORS:
        raise InvalidInputError("errors", f"must be a list of at most {limits.ERRORS} texts")
    excerpts = []
    for output in [*outputs, fields.get("error") or ""]:
        if not isinstance(output, str) or len(output) > limits.RAW_OUTPUT:
            raise InvalidInputError("error", f"must be text of at most {limits.RAW_OUTPUT} characters")
        if output:
            excerpts.append(failure_excerpt(output, lambda text: mask_private(redact_strings(text, "error", redacted))))
    return list(dict.fromkeys(filter(None, excerpts)))


def redact_strings(value: Any, field: str, redacted: list[str], key: str = "") -> Any:
    """Redact every string inside a JSON value, adding what was found to `redacted`."""
    if isinstance(value, str):
        text, kinds = redact(value, key)  # a password is known by its key
        redacted.extend(f"{kind} in {field}" for kind in kinds)
        return text
    if isinstance(value, list):
        return [redact_strings(item, field, redacted, key) for item in value]
    if isinstance(value, dict):
        return {redact_strings(k, field, redacted): redact_strings(v, field, redacted, k) for k, v in value.items()}
    return value
