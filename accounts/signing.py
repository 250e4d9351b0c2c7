"""Checking an author's signature."""

from accounts.models import User
from cq_client.core.errors import InvalidInputError
from cq_client.core.types import Content, Signature


def verify_signature(user: User, content: Content, armored: str) -> Signature:
    raise InvalidInputError("signature", f"{user} has registered no signing key")
