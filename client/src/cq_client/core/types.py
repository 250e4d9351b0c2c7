"""The shapes of a knowledge unit. Units are plain dicts, so the hook can handle them without importing this."""

from typing import Any, Literal, NotRequired, TypedDict

Tier = Literal["local", "private", "public"]
FlagReason = Literal["stale", "incorrect", "duplicate", "harmful"]


class Content(TypedDict):
    """The author's fields: what a revision holds, a reviewer approves and a signature covers."""

    domains: list[str]
    summary: str
    detail: str
    action: str
    languages: list[str]
    frameworks: list[str]
    pattern: str
    errors: list[str]
    dead_ends: list[str]
    repository: str  # a normalised git remote, or "" for a unit that holds everywhere
    extensions: dict[str, Any]


class Flag(TypedDict):
    reason: FlagReason
    timestamp: str
    detail: NotRequired[str]
    duplicate_of: NotRequired[str]


class Signature(TypedDict):
    armored: str  # detached OpenPGP signature of `canonical_json(content)`
    fingerprint: str
    signer: str


class Unit(Content):
    id: str
    version: int
    tier: Tier
    space: str  # "local", "commons", "org:SLUG" or "user:NAME"
    confidence: float
    confirmations: int
    first_observed: str
    last_confirmed: str
    created_by: str
    flags: list[Flag]
    superseded_by: str | None
    commons_copy: str | None  # id of this unit's copy in the commons; results show one of the two
    reviewed: bool  # a person approved this text
    disputed: bool  # someone with standing has an open `harmful` flag on it
    signature: Signature | None
    over_limits: NotRequired[str]  # the limit that a unit from upstream breaks, until it is edited
