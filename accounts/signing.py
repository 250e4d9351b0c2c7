"""OpenPGP keys: registering one with proof of possession, and checking an author's signature."""

import re

import pysequoia
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import SigningKey, User
from cq_client.core.errors import ConflictError, InvalidInputError
from cq_client.core.types import Content, Signature
from cq_client.core.units import canonical_json

MAX_KEYS = 10


def statement_for(user: User) -> str:
    """What a user signs to register a key. Its proof is of no use to another account or on another server."""
    account = salted_hmac(__name__, f"{user.pk} {user.date_joined:%Y%m%d%H%M%S}", algorithm="sha256").hexdigest()[:24]
    return f"I sign cq units as {user} on {settings.BASE_URL} ({account})"


def register_signing_key(user: User, pasted: str) -> SigningKey:
    """`pasted` holds a public key and its signature of the statement. Registering a key again updates it."""
    if "PRIVATE KEY" in pasted:
        raise InvalidInputError("proof", "holds a private key, which must stay on your machine; it was not stored")
    try:
        certificate = pysequoia.Cert.from_bytes(_block("PUBLIC KEY BLOCK", pasted).encode())
    except RuntimeError:
        raise InvalidInputError("proof", "holds no readable public key") from None
    if not _is_signed_by(certificate, statement_for(user).encode(), _block("SIGNATURE", pasted)):
        raise InvalidInputError("proof", "is not this key's signature of your statement, or the key is no longer valid")
    fingerprint = certificate.fingerprint.upper()
    if user.signing_keys.filter(revoked_at=None).exclude(fingerprint=fingerprint).count() >= MAX_KEYS:
        raise ConflictError(f"You have {MAX_KEYS} signing keys: revoke one first.")
    key, _ = SigningKey.objects.get_or_create(fingerprint=fingerprint, defaults={"user": user})
    if key.user_id != user.pk or key.revoked_at:
        raise ConflictError("This key was revoked, or belongs to another account.")
    key.armored = str(certificate)
    key.save(update_fields=["armored"])
    return key


def revoke_signing_key(key: SigningKey) -> None:
    """From now on it signs nothing, and `cq verify` fails for all that it signed."""
    SigningKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())


def is_in_force(signature: Signature) -> bool:
    return SigningKey.objects.filter(fingerprint=signature["fingerprint"], revoked_at=None).exists()


def verify_signature(user: User, content: Content, armored: str) -> Signature:
    keys = list(user.signing_keys.filter(revoked_at=None))
    if not keys:
        raise InvalidInputError("signature", f"{user} has no signing key, or it was revoked; `cq sign` registers one")
    signed = canonical_json(content)
    for key in keys:
        if _is_signed_by(pysequoia.Cert.from_bytes(key.armored.encode()), signed, armored):
            # Written out anew: the guardrails never read the comments and other text that armor can carry.
            plain = str(pysequoia.Sig.from_bytes(armored.encode()))
            return {"armored": plain, "fingerprint": key.fingerprint, "signer": user.username}
    raise InvalidInputError("signature", f"is not of this text by a valid signing key of {user}")


def _is_signed_by(certificate: pysequoia.Cert, signed: bytes, armored: str) -> bool:
    try:
        signature = pysequoia.Sig.from_bytes(armored.encode())
        return bool(pysequoia.verify(bytes=signed, store=lambda ids: [certificate], signature=signature).valid_sigs)
    except (RuntimeError, UnicodeError):
        return False


def _block(kind: str, pasted: str) -> str:
    if found := re.search(f"-----BEGIN PGP {kind}-----.*?-----END PGP {kind}-----", pasted, re.DOTALL):
        return "\n".join(line.strip() for line in found[0].splitlines())
    raise InvalidInputError("proof", f"holds no PGP {kind}")
