import json
import logging

import pytest
from django.db import IntegrityError, transaction

from accounts.models import User
from cq_site.monitoring.logs import JsonFormatter
from cq_site.web.front import route_of

PRIVATE = "what-the-agent-typed"


def logged(name, message, *arguments, error=None):
    record = logging.LogRecord(
        name, logging.ERROR, "source.py", 7, message, arguments, error and (type(error), error, None)
    )
    line = JsonFormatter().format(record)
    assert "\n" not in line
    assert PRIVATE not in line
    return json.loads(line)


@pytest.mark.parametrize(
    "name", ["django.request", "celery.app.trace", "mcp.server", "httpx2", "py.warnings", "reviewer"]
)
def test_a_library_is_logged_by_its_place_alone(name):
    for entry in (logged(name, f"failed: {PRIVATE}"), logged(name, "failed: %s", PRIVATE)):
        assert entry["where"].startswith("source.py:7")
        assert entry["logger"] == name


def test_an_exception_is_logged_by_type_and_stack():
    try:
        try:
            raise FileNotFoundError(2, "missing", PRIVATE)
        except OSError as cause:
            raise ExceptionGroup(PRIVATE, [cause]) from None
    except ExceptionGroup as error:
        entry = logged("review.entry.screening", "It failed: %s", error, error=error)
    assert entry["message"] == "It failed: ExceptionGroup"
    assert [cause["type"] for cause in entry["errors"]] == ["ExceptionGroup", "FileNotFoundError 2"]
    assert entry["errors"][1]["stack"][0].endswith("in test_an_exception_is_logged_by_type_and_stack")


def test_a_database_error_gives_its_code_and_not_the_row(db):
    User.objects.create(username=PRIVATE)
    with pytest.raises(IntegrityError) as refusal, transaction.atomic():
        User.objects.create(username=PRIVATE)
    cause = logged("django.request", "failed", error=refusal.value)["errors"][1]
    assert cause["type"].split()[1] in ("23505", "SQLITE_CONSTRAINT_UNIQUE")


def test_the_broker_is_named_without_its_password_or_a_traceback():
    entry = logged("celery.beat", "Cannot reach %s\nTraceback: %s", "redis://:Zk3v9Qx1mB7w@broker/0", PRIVATE)
    assert "@broker/0" in entry["message"]
    assert "Zk3v9Qx1mB7w" not in entry["message"]


@pytest.mark.parametrize(
    ("path", "route"),
    [
        (f"/signin/link/{PRIVATE}/", "/signin/link/<str:secret>/"),
        (f"/signin/link/{PRIVATE}", "unknown"),
        (f"/api/v1/knowledge/{PRIVATE}/flags", "/api/v1/knowledge/<str:unit_id>/flags"),
        (f"/static/{PRIVATE}", "/static/"),
        ("/mcp/", "/mcp"),
    ],
)
def test_a_request_is_known_by_its_route(path, route):
    assert route_of(path) == route
