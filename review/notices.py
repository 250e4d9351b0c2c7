"""Telling reviewers that work waits: counts and a link, never a unit's text."""

import json
import logging
from datetime import timedelta
from http.client import HTTPException
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.urls import reverse
from django.utils import timezone

from accounts.models import REVIEWING_ROLES, User
from knowledge.models import Space
from review.models import Desk

logger = logging.getLogger(__name__)

PAUSE = timedelta(hours=1)
SCREENING_TIME = timedelta(minutes=5)  # a nomination made just before a notice may have been too late for it
TIMEOUT_SECONDS = 10


def send_notices() -> None:
    """At most one an hour for each space, and only if something is new."""
    channels = [send for url, send in ((settings.SMTP_URL, _email), (settings.REVIEW_WEBHOOK_URL, _post)) if url]
    for space in Space.objects.filter(owner=None) if channels else ():
        desk, now = Desk.of(space), timezone.now()
        waiting, cases = space.nominations.waiting(), space.cases.filter(is_open=True)
        since = {"created_at__gt": desk.notified_at - SCREENING_TIME} if desk.notified_at else {}
        is_due = desk.notified_at is None or now - desk.notified_at >= PAUSE
        if not (is_due and (waiting.filter(**since).exists() or cases.filter(**since).exists())):
            continue
        row = Desk.objects.filter(pk=desk.pk)
        if not row.filter(notified_at=desk.notified_at).update(notified_at=now):
            continue  # another worker is sending it
        link = settings.BASE_URL + reverse("admin:queue", args=[space.key])
        text = f"{space}: {waiting.count()} waiting for review, {cases.count()} open cases. {link}"
        failures = 0
        for send in channels:
            try:
                send(space, text)
            except (OSError, HTTPException) as error:  # its message could hold the address, which is a secret
                failures += 1
                logger.warning("A notice to reviewers failed with %s.", type(error).__name__)
        if failures == len(channels):
            row.update(notified_at=desk.notified_at)


def _email(space: Space, text: str) -> None:
    if space.is_commons:
        reviewers = User.objects.filter(commons_role__in=REVIEWING_ROLES, banned_at=None)
    else:
        reviewers = User.objects.filter(
            memberships__organization=space.organization_id, memberships__role__in=REVIEWING_ROLES
        )
    url = urlsplit(settings.SMTP_URL)
    connection = get_connection(
        host=url.hostname,
        port=url.port or (465 if url.scheme == "smtps" else 587),
        username=unquote(url.username or ""),
        password=unquote(url.password or ""),
        use_ssl=url.scheme == "smtps",
        use_tls=url.scheme == "smtp" and bool(url.password),
        timeout=TIMEOUT_SECONDS,
    )
    addresses = reviewers.filter(is_active=True).exclude(email="").values_list("email", flat=True)
    subject = f"cq: review is waiting in {space}"
    # One message, so that a refused address keeps it from nobody else.
    EmailMessage(subject, text, bcc=list(addresses), headers={"To": "reviewers:;"}, connection=connection).send()


def _post(space: Space, text: str) -> None:
    body = json.dumps({"text": text, "space": space.key}).encode()
    request = Request(settings.REVIEW_WEBHOOK_URL, body, {"Content-Type": "application/json"})
    urlopen(request, timeout=TIMEOUT_SECONDS).close()
