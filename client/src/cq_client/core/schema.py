"""Validation of what callers send. Every interface goes through here, so each gives the same error."""

import json
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.repository import normalise_remote
from cq_client.core.types import FlagReason
from cq_client.core.upstream import RESERVED

Model = TypeVar("Model", bound=BaseModel)


def _no_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("must not contain a NUL character")
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


def _tidy(tags: list[str]) -> list[str]:
    return list(dict.fromkeys(tag for tag in tags if tag))


def _some(tags: list[str]) -> list[str]:
    if not tags:
        raise ValueError("needs at least one tag")
    return tags


def depth_of(value: object) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def _lowered(tag: object) -> object:
    return tag.lower() if isinstance(tag, str) else tag


NoNul = AfterValidator(_no_nul)
Tag = Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.TAG), NoNul]
Tags = Annotated[list[Tag], AfterValidator(_tidy), Field(max_length=limits.TAGS)]
Domains = Annotated[
    list[Annotated[Tag, BeforeValidator(_lowered)]], AfterValidator(_tidy), Field(max_length=limits.TAGS)
]
UnitId = Annotated[str, Field(min_length=1, max_length=128), NoNul]
ExtensionKey = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*:\S+$")]


class Input(BaseModel, defer_build=True):
    """Null means absent: upstream's Go client and many MCP hosts send it for unset fields."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: object) -> object:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class ContentInput(Input):
    summary: Annotated[str, Field(max_length=limits.SUMMARY), NoNul, AfterValidator(_not_blank)]
    detail: Annotated[str, Field(max_length=limits.DETAIL), NoNul]
    action: Annotated[str, Field(max_length=limits.ACTION), NoNul]
    domains: Annotated[Domains, AfterValidator(_some)]
    languages: Tags = []
    frameworks: Tags = []
    pattern: Annotated[str, Field(max_length=limits.PATTERN), NoNul] = ""
    errors: list[Annotated[str, Field(max_length=limits.ERROR), NoNul]] = Field([], max_length=limits.ERRORS)
    dead_ends: list[Annotated[str, Field(max_length=limits.DEAD_END), NoNul]] = Field([], max_length=limits.DEAD_ENDS)
    repository: Annotated[str, Field(max_length=limits.REPOSITORY), NoNul, AfterValidator(normalise_remote)] = ""
    extensions: dict[ExtensionKey, Any] = Field({}, max_length=limits.EXTENSION_KEYS)

    @field_validator("extensions")
    @classmethod
    def _bounded_json(cls, extensions: dict[str, Any]) -> dict[str, Any]:
        if reserved := RESERVED.intersection(extensions):
            raise ValueError(f"must not hold {min(reserved)}, which cq itself sets")
        if depth_of(extensions) > limits.EXTENSIONS_DEPTH:
            raise ValueError(f"must be nested at most {limits.EXTENSIONS_DEPTH} deep")
        try:
            text = json.dumps(extensions, ensure_ascii=False, allow_nan=False).encode().decode()
        except (TypeError, ValueError):
            raise ValueError("must hold only JSON values and valid Unicode") from None
        if len(text) > limits.EXTENSIONS_JSON:
            raise ValueError(f"must be at most {limits.EXTENSIONS_JSON} characters of JSON")
        _no_nul(text.replace("\\\\", "").replace("\\u0000", "\0"))
        return extensions


class FlagInput(Input):
    reason: Annotated[FlagReason, BeforeValidator(_lowered)]
    detail: Annotated[str, Field(max_length=limits.FLAG_DETAIL), NoNul] = ""
    duplicate_of: Annotated[str, Field(max_length=128), NoNul] = ""

    @model_validator(mode="after")
    def _original_only_for_duplicates(self) -> Self:
        if self.reason != "duplicate":
            self.duplicate_of = ""
        return self


def validate(model: type[Model], data: object) -> Model:
    """Parse `data`, or raise an error that names the first bad field and never repeats its value."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        field = ".".join(str(part)[:64] for part in first["loc"] if part != "[key]") or "input"
        problem = {"missing": "is required", "model_type": "must be an object"}.get(first["type"], first["msg"])
        problem = problem.removeprefix("Value error, ").replace(" after validation", "")
        raise InvalidInputError(field, problem[0].lower() + problem[1:]) from None
