"""The settings of the database connection, embedded or not."""

from pathlib import Path
from typing import Any

import dj_database_url

from cq_site.settings import datafolder

_POOL = {
    "min_size": 1,
    "max_size": 12,
    "timeout": 5,
    "reconnect_timeout": 2,  # then the next request tries again; the pool's own pauses would grow to minutes
}
# A database host that vanishes without closing its connections is given up in seconds, not in a quarter of an hour.
_NETWORK = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 20_000}


def configuration(url: str | None, data_folder: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": datafolder.private_file(data_folder / "cq.sqlite3"),
            "CONN_MAX_AGE": None,
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA secure_delete=ON"},
        }
    try:
        parsed = dj_database_url.parse(url, conn_health_checks=True)
    except ValueError:
        raise SystemExit("Error: DATABASE_URL: is malformed; percent-encode any special character in it") from None
    if not parsed["NAME"]:
        raise SystemExit("Error: DATABASE_URL: names no database, as in postgres://USER:PASSWORD@HOST/DATABASE")
    return {**parsed, "OPTIONS": _NETWORK | parsed.get("OPTIONS", {}) | {"pool": _POOL}}
