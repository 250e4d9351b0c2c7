"""Blocks what is not a unit. It runs first, so its size limits bound the work of every other guardrail."""

from collections.abc import Mapping
from typing import Any, cast

from cq_client.core.errors import InvalidInputError
from cq_client.core.schema import ContentInput, validate
from cq_client.core.types import Content
from review.guardrails.findings import Hit


def parse(fields: Mapping[str, Any]) -> Content:
    """The content with every field present and its texts exactly as given, so that spans fit them."""
    valid = validate(ContentInput, fields).__dict__
    return cast(Content, {field: fields.get(field) or default for field, default in valid.items()})


def refusal(error: InvalidInputError) -> Hit:
    field = "extensions" if error.field.startswith("extensions.") else error.field  # a bad key is unit text
    return Hit("invalid unit", f"{field}{str(error).removeprefix(error.field)}", field, blocks=True)
