"""The bodies that the views build or take apart by hand, and so have no model of their own."""

from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import BaseModel, Field, create_model

from cq_client.core import limits
from cq_client.core.schema import ContentInput, Input
from cq_site.api.inputs import ProposalOptions


def _part_of_content(name: str, *fields: str, **more: Any) -> type[BaseModel]:
    known = ContentInput.model_fields
    chosen: dict[str, Any] = {field: (known[field].annotation, known[field]) for field in fields}
    return create_model(name, __base__=Input, **chosen, **more)


_RawError = Annotated[str, Field(max_length=limits.RAW_OUTPUT, description="Raw output of the failure that it fixes.")]

NestedProposal = _part_of_content(
    "NestedProposal",
    "domains",
    "extensions",
    insight=(_part_of_content("InsightInput", "summary", "detail", "action"), ...),
    context=(_part_of_content("ContextInput", "languages", "frameworks", "pattern") | None, None),
    error=(_RawError, ""),
    **{name: (field.annotation, field) for name, field in ProposalOptions.model_fields.items()},
)


class FlatProposal(ContentInput, ProposalOptions):
    error: _RawError = ""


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
