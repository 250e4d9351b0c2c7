"""From a unit as upstream or a person wrote it down to one of ours."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NamedTuple, cast

from pydantic import AfterValidator, BeforeValidator, Field

from cq_client.core import limits
from cq_client.core.confidence import BASELINE
from cq_client.core.errors import InvalidInputError
from cq_client.core.intake import prepare, prepare_errors, redact_strings
from cq_client.core.redaction import redact
from cq_client.core.schema import Input, NoNul, depth_of, validate
from cq_client.core.search.query import storable
from cq_client.core.types import Content, Flag, FlagReason, Tier, Unit
from cq_client.core.units import content_hash, is_unit_id, new_unit, timestamp
from cq_client.core.upstream import flatten

Status = Literal["approved", "pending", "rejected", ""]

_OLD_TIERS = {"team": "private", "global": "public"}
_LARGEST_COUNT = 1_000_000_000
_DEEPEST = 100  # well within Python's recursion limit


class ImportedUnit(NamedTuple):
    unit: Unit
    old_id: str = ""  # the source's id, if it is not in today's form
    status: Status = ""  # "" where the source has no review
    reviewed_by: str = ""
    reviewed_at: str = ""
    problem: str = ""  # the limit that a database's unit breaks; it is kept whole


def current_id(old: str) -> str:
    """Dashed ids convert as upstream's own migration does. Any other form maps to a hash."""
    plain = old.replace("-", "").lower()
    return plain if is_unit_id(plain) else f"ku_{hashlib.sha256(old.encode()).hexdigest()[:32]}"


def _utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


def _tier(tier: object) -> str:
    name = str(tier).lower().removeprefix("tier_")
    return _OLD_TIERS.get(name, name if name in ("private", "public") else "local")


Time = Annotated[datetime, AfterValidator(_utc)]
Name = Annotated[str, Field(max_length=limits.CREATED_BY, coerce_numbers_to_str=True), NoNul]


class _RecordedFlag(Input):
    reason: Annotated[FlagReason, BeforeValidator(lambda reason: str(reason).lower().removeprefix("flag_reason_"))]
    timestamp: Time | None = None
    detail: Annotated[str, Field(max_length=limits.KEPT_WHOLE), NoNul] = ""
    duplicate_of: Name = ""


class _Record(Input):
    """All of a unit that is not the author's text."""

    id: Annotated[str, Field(max_length=128, coerce_numbers_to_str=True), NoNul] = ""
    version: int = Field(1, ge=0, le=_LARGEST_COUNT)
    tier: Annotated[Tier, BeforeValidator(_tier)] = "local"
    confidence: float = Field(BASELINE, ge=0, le=1)
    confirmations: int = Field(1, ge=0, le=_LARGEST_COUNT)
    first_observed: Time | None = None
    last_confirmed: Time | None = None
    created_by: Name = ""
    superseded_by: Name = ""
    flags: tuple[_RecordedFlag, ...] = ()


class _Review(Input):
    status: Status = ""
    reviewed_by: Name = ""
    reviewed_at: Time | None = None


def convert(data: Mapping[str, Any], row: Mapping[str, Any] | None = None) -> ImportedUnit:
    """`row` has the other columns of a database's unit. Such a unit, and its export, may break the limits."""
    fields = flatten(data)
    if fields.get("domains") is None and (domain := fields.get("domain")):
        fields["domains"] = domain if isinstance(domain, list) else [domain]
    problem = ""
    try:
        content = prepare(fields).content
    except InvalidInputError as error:
        if row is None and "cq:over_limits" not in (data.get("extensions") or {}):
            raise
        content, problem = _keep_whole(fields), str(error)
    record = validate(_Record, fields if row is None else fields | {"id": row.get("id")})
    unit = _with_record(content, record)
    if problem:
        unit["over_limits"] = problem
    item = ImportedUnit(unit, record.id if record.id != unit["id"] else "", problem=problem)
    if row is None:
        return item
    review = validate(_Review, row)
    reviewed_at = timestamp(review.reviewed_at) if review.reviewed_at else ""
    return item._replace(status=review.status, reviewed_by=review.reviewed_by, reviewed_at=reviewed_at)


def _with_record(content: Content, record: _Record) -> Unit:
    unit = new_unit(content)
    if earliest := record.first_observed or record.last_confirmed:
        unit["first_observed"] = timestamp(earliest)
        unit["last_confirmed"] = timestamp(record.last_confirmed or earliest)
    unit["id"] = current_id(record.id) if record.id else f"ku_{content_hash(content)[:32]}"
    unit["version"] = record.version or 1
    unit["tier"] = record.tier
    unit["confidence"] = record.confidence
    unit["confirmations"] = record.confirmations
    unit["created_by"] = record.created_by
    unit["superseded_by"] = current_id(record.superseded_by) if record.superseded_by else None
    unit["flags"] = [_flag(flag, unit["last_confirmed"]) for flag in record.flags]
    unit["disputed"] = any(flag.reason == "harmful" for flag in record.flags)
    return unit


def _flag(recorded: _RecordedFlag, otherwise: str) -> Flag:
    flag: Flag = {
        "reason": recorded.reason,
        "timestamp": timestamp(when) if (when := recorded.timestamp) else otherwise,
    }
    if recorded.detail:
        flag["detail"] = redact(recorded.detail)[0]
    if recorded.duplicate_of:
        flag["duplicate_of"] = current_id(recorded.duplicate_of)
    return flag


def _keep_whole(fields: Mapping[str, Any]) -> Content:
    def text(name: str) -> str:
        return storable(str(fields.get(name) or ""))

    def tags(name: str) -> list[str]:
        given = fields.get(name) or []
        cleaned = (storable(str(tag)).strip() for tag in (given if isinstance(given, list) else [given]))
        return list(dict.fromkeys(tag.lower() if name == "domains" else tag for tag in cleaned if tag))

    content: dict[str, Any] = {name: text(name) for name in ("summary", "detail", "action", "pattern", "repository")}
    content |= {name: tags(name) for name in ("domains", "languages", "frameworks", "dead_ends")}
    if depth_of(fields["extensions"]) > _DEEPEST:
        raise InvalidInputError("extensions", f"must be nested at most {_DEEPEST} deep")
    try:
        whole = json.dumps(content | {"extensions": fields["extensions"]}, ensure_ascii=False, allow_nan=False)
    except ValueError:
        raise InvalidInputError("extensions", "must hold only JSON values, and NaN or Infinity is none") from None
    if len(whole) > limits.KEPT_WHOLE:
        raise InvalidInputError("unit", f"is too long to keep: all its text may take {limits.KEPT_WHOLE} characters")
    content = redact_strings(json.loads(storable(whole)), "unit", [])
    return cast(Content, content | {"errors": prepare_errors(fields, [])})
