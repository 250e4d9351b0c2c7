"""One-time sign-in links: the way in where no identity provider is set up."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from accounts.hashing import hash_secret
from accounts.models import SignInLink, User

LIFETIME = timedelta(hours=24)


def issue_link(user: User) -> str:
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    SignInLink.objects.create(user=user, secret_hash=hash_secret(secret), expires_at=timezone.now() + LIFETIME)
    return f"{settings.BASE_URL}{reverse('signin-link', args=[secret])}"


def redeem_link(secret: str) -> User | None:
    usable = SignInLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    link = usable.filter(secret_hash=hash_secret(secret)).select_related("user").first()
    # Of two requests at once, only one deletes the row.
    return link.user if link and usable.filter(pk=link.pk).delete()[0] else None
