import json
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from django.utils import timezone

from accounts.models import User
from review.entry.proposals import propose
from review.entry.screening import screen_due
from review.models import Desk, Nomination
from review.tasks import notify
from tests.support.cast import fields


@pytest.fixture
def webhook(settings):
    class Receiver(BaseHTTPRequestHandler):
        status, bodies = 204, []

        def do_POST(self):
            self.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(self.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        settings.REVIEW_WEBHOOK_URL = f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield Receiver
        server.shutdown()


@pytest.fixture
def backlog(acme, author):
    for number in range(3):
        propose(author, acme, fields(f"Alembic problem {number}"))
    screen_due()


def test_notices_are_batched_and_hold_no_unit_text(backlog, reviewer, outsider, webhook, settings, mailoutbox):
    settings.SMTP_URL = "smtp://127.0.0.1"
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(email=f"{user}@example.com")
    notify()
    notify()
    Nomination.objects.update(created_at=timezone.now() - timedelta(hours=3))
    Desk.objects.update(notified_at=timezone.now() - timedelta(hours=2))
    notify()
    (mail,), (body,) = mailoutbox, webhook.bodies
    assert mail.recipients() == ["reviewer@example.com"]
    link = f"{settings.BASE_URL}/admin/spaces/org:acme/"
    assert mail.body == body["text"] == f"acme: 3 waiting for review, 0 open cases. {link}"


def test_a_failed_notice_is_sent_again(backlog, webhook):
    for webhook.status in (500, 204, 204):
        notify()
    assert len(webhook.bodies) == 2
