"""The bodies that the views build or take apart by hand, and so have no model of their own."""

from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import BaseModel, Field, create_model

from cq_client.core import limits
from cq_client.core.schema import ContentInput, Input
from cq_site.api.inputs import ProposalOptions

_SAID_BY_VALIDATORS: dict[str, Any] = {"domains": {"minItems": 1}, "summary": {"minLength": 1}}
_OPTIONS: dict[str, Any] = {
    "error": (str, Field("", max_length=limits.RAW_OUTPUT, description="Raw output of the failure that it fixes.")),
    **{name: (field.annotation, field) for name, field in ProposalOptions.model_fields.items()},
}


def _from_content(name: str, *fields: str, **more: Any) -> type[BaseModel]:
    chosen: dict[str, Any] = {}
    for key in fields:
        field = ContentInput.model_fields[key]
        chosen[key] = (field.rebuild_annotation(), Field(field.default, json_schema_extra=_SAID_BY_VALIDATORS.get(key)))
    return create_model(name, __base__=Input, **chosen, **more)


FlatProposal = _from_content("FlatProposal", *ContentInput.model_fields, **_OPTIONS)
NestedProposal = _from_content(
    "NestedProposal",
    "domains",
    "extensions",
    insight=(_from_content("InsightInput", "summary", "detail", "action"), ...),
    context=(_from_content("ContextInput", "languages", "frameworks", "pattern") | None, None),
    **_OPTIONS,
)


class Insight(TypedDict):
    summary: str
    detail: str
    action: str


class Context(TypedDict):
    languages: list[str]
    frameworks: list[str]
    pattern: str


class Evidence(TypedDict):
    confidence: Annotated[float, Field(ge=0, le=1)]
    confirmations: int
    first_observed: datetime
    last_confirmed: datetime


class PublicFlag(TypedDict):
    reason: Literal["stale", "incorrect", "duplicate"]
    timestamp: datetime
    duplicate_of: NotRequired[str]


class KnowledgeUnit(TypedDict):
    id: str
    version: int
    domains: list[str]
    insight: Insight
    context: Context
    evidence: Evidence
    tier: Literal["private", "public"]
    created_by: str
    superseded_by: str | None
    extensions: Annotated[dict[str, Any], Field(description="What cq adds stands under `cq:`, such as `cq:errors`.")]
    flags: list[PublicFlag]


class Results(TypedDict):
    data: list[KnowledgeUnit]


class Statistics(TypedDict):
    total_count: int
    tier_counts: dict[str, int]
    domain_counts: dict[str, int]
    confidence_distribution: dict[str, int]


class OwnSigningKeys(TypedDict):
    statement: str
    fingerprints: list[str]


class SigningKey(TypedDict):
    signer: str
    armored: str
    revoked: bool


class Health(TypedDict):
    status: Literal["ok"]


class Refusal(TypedDict):
    detail: str
    code: NotRequired[str]
