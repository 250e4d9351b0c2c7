"""Secrets that the server hands out are stored only as hashes."""

import hashlib


def hash_secret(secret: str) -> str:
    """These secrets are 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
