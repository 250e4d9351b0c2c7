"""A login's tokens. Each is a number signed for that login, so none is stored and any process can make it again."""

import secrets

from django.utils.crypto import salted_hmac

from accounts.models import ApiKey

ACCESS = "cqt"  # its number is when it expires
REFRESH = "cqr"  # its number is how many refreshes came before it


def token_for(kind: str, login: ApiKey, number: int) -> str:
    """Forging one takes both the database and the server's secret key."""
    text = f"{kind}.v1.{login.public_id}.{number}"
    return f"{text}.{salted_hmac(login.secret_hash, text, algorithm='sha256').hexdigest()}"


def number_in(token: str, kind: str, login: ApiKey) -> int | None:
    """None unless the token is this login's. The caller has checked that it is ASCII."""
    parts = token.split(".")
    if (
        len(parts) == 5
        and parts[3].isdecimal()
        and secrets.compare_digest(token, token_for(kind, login, int(parts[3])))
    ):
        return int(parts[3])
    return None
