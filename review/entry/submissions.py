"""Text on arrival: validated, redacted and, where it is signed, verified."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from accounts.models import User
from accounts.signing import verify_signature
from cq_client.core.errors import InvalidInputError
from cq_client.core.intake import prepare
from cq_client.core.redaction import find_credentials
from cq_client.core.schema import ContentInput, validate
from cq_client.core.types import Content, Signature
from cq_client.core.units import content_of
from knowledge.models import Space
from review.guardrails import texts


class Submission(NamedTuple):
    content: Content
    redacted: list[str]
    signature: Signature | None


def accept(user: User, space: Space, fields: Mapping[str, Any], armored: str = "") -> Submission:
    """Signed text is never altered: where it would have to be, it is refused."""
    if not armored:
        if space.requires_signatures:
            raise InvalidInputError("signature", f"{space} takes only signed units")
        return Submission(*prepare(fields), None)
    content = content_of(validate(ContentInput, fields).__dict__)  # type: ignore[arg-type]
    spans = [
        f"{kind} in {field} at {start}-{end}"
        for field, text in texts(content)
        for start, end, kind in find_credentials(text)
    ]
    if spans:
        raise InvalidInputError("signature", f"signed text cannot be redacted; remove the {', '.join(spans)}")
    cleaned = prepare(content).content
    if changed := [field for field, value in cleaned.items() if value != fields.get(field)]:
        raise InvalidInputError("signature", f"signed text must be cut and masked first, and {changed[0]} is not")
    return Submission(content, [], verify_signature(user, content, armored))
