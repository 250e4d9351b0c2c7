"""Making units, and telling their contents apart."""

from __future__ import annotations

import hashlib
import json
import re
import secrets
import unicodedata
from datetime import UTC, datetime
from typing import cast

from cq_client.core.confidence import BASELINE
from cq_client.core.types import Content, Unit


def is_unit_id(text: str) -> bool:
    return bool(re.fullmatch("ku_[0-9a-f]{32}", text))


def new_id() -> str:
    return f"ku_{secrets.token_hex(16)}"


def timestamp(moment: datetime | None = None) -> str:
    """RFC 3339 in UTC at a fixed width, so that times compare as text."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def new_unit(content: Content) -> Unit:
    """A local unit that nobody has voted on."""
    now = timestamp()
    return {
        **content,  # type: ignore[typeddict-item]  # it has no `over_limits`
        "id": new_id(),
        "version": 1,
        "tier": "local",
        "space": "local",
        "confidence": BASELINE,
        "confirmations": 1,
        "first_observed": now,
        "last_confirmed": now,
        "created_by": "",
        "flags": [],
        "superseded_by": None,
        "commons_copy": None,
        "reviewed": False,
        "disputed": False,
        "signature": None,
    }


def content_of(unit: Content) -> Content:
    """The author's fields alone."""
    return cast(Content, {field: value for field, value in unit.items() if field in Content.__required_keys__})


def canonical_json(content: Content) -> bytes:
    """The bytes that are hashed and signed."""
    return json.dumps(content_of(content), sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def content_hash(content: Content) -> str:
    return hashlib.sha256(canonical_json(content)).hexdigest()


def repeat_key(content: Content) -> str:
    """Equal for two units that say the same thing, in any letter case or spacing, for the same repository."""
    texts = (content["summary"], content["detail"], content["action"], content["repository"])
    folded = "\n".join(" ".join(unicodedata.normalize("NFC", text).casefold().split()) for text in texts)
    return hashlib.sha256(folded.encode()).hexdigest()[:32]
