"""Logs as JSON Lines, built only from parts that cannot hold a credential, a query or a unit's text."""

import json
import logging
import sys
import threading
import traceback
import warnings
from datetime import UTC, datetime
from typing import Any

from cq_client.core.redaction import redact

_OURS = ("accounts", "cq_site", "knowledge", "mcp_bridge", "review")
# These speak of connections and processes. Other libraries put paths, arguments and replies in their messages.
_PLUMBING = ("celery.beat", "celery.worker.consumer", "kombu", "psycopg.pool", "uvicorn.error")
_MAX_CAUSES = 5
_MAX_FRAMES = 40


def configuration(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": JsonFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json", "level": level.upper()}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        # The front logs each request, by its route.
        "loggers": {"django": {"level": "WARNING"}, "django.request": {"level": "ERROR"}}
        | {name: {"level": "INFO"} for name in _OURS},
    }


def capture_crashes() -> None:
    """For the processes that run unattended: Python's own reports would print an exception's message."""
    logger = logging.getLogger(__name__)
    warnings.showwarning = lambda _, kind, file, line, *rest: logger.warning("%s at %s:%s", kind, file, line)
    sys.excepthook = lambda kind, error, trace: logger.critical("The process failed.", exc_info=error)
    threading.excepthook = lambda crash: logger.critical("A thread failed.", exc_info=crash.exc_value)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
        }
        if _is_under(record.name, _OURS):
            entry |= {"message": _own_message(record), **getattr(record, "fields", {})}
        elif _is_under(record.name, _PLUMBING):
            entry["message"] = redact(record.getMessage().partition("\n")[0])[0]  # a traceback may follow
        else:
            entry["where"] = f"{record.filename}:{record.lineno} in {record.funcName}"
        if record.exc_info and record.exc_info[1]:
            entry["errors"] = _with_causes(record.exc_info[1])
        return json.dumps(entry)


def name_of(error: BaseException) -> str:
    """Its class and its code. An exception's message may quote a row, a path or an argument."""
    code = next(filter(None, (getattr(error, name, None) for name in ("sqlstate", "sqlite_errorname", "errno"))), "")
    return f"{type(error).__module__}.{type(error).__qualname__} {code}".removeprefix("builtins.").strip()


def _is_under(name: str, parents: tuple[str, ...]) -> bool:
    return any(name == parent or name.startswith(f"{parent}.") for parent in parents)


def _own_message(record: logging.LogRecord) -> str:
    if not (record.args and isinstance(record.args, tuple)):
        return record.getMessage()
    arguments = tuple(name_of(value) if isinstance(value, BaseException) else value for value in record.args)
    return redact(str(record.msg) % arguments)[0]


def _with_causes(error: BaseException | None) -> list[dict[str, object]]:
    chain: list[dict[str, object]] = []
    while error and len(chain) < _MAX_CAUSES:
        frames = list(traceback.walk_tb(error.__traceback__))[-_MAX_FRAMES:]
        stack = [f"{frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}" for frame, line in frames]
        chain.append({"type": name_of(error), "stack": stack})
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error.__context__
    return chain
