"""What the store holds, and what is still on its way."""

import json
import time
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from cq_client.core.confidence import BUCKETS, bucket_of
from cq_client.core.index.relevance import settled
from cq_client.core.units import timestamp
from cq_client.core.upstream import to_upstream
from cq_client.settings import Settings
from cq_client.store import outbox, servers, units
from cq_client.store.database import Store
from cq_client.store.reading import OWN_SHELF, UNSERVED, served_shelves

_LISTED = 10
_REFUSALS_SHOWN_SECONDS = 7 * 86400


def status(store: Store, settings: Settings) -> dict[str, Any]:
    """Upstream's keys first."""
    recent = units.select(store, f"shelf = {OWN_SHELF} AND NOT retired ORDER BY key DESC LIMIT 5")
    fates = store.execute("SELECT fate, count(*) FROM submissions GROUP BY fate")
    return _counts(store) | {
        "recent": [to_upstream(row.unit) for row in recent],
        "pending": outbox.count_pending(store),
        "servers": [_server(store, settings, server.url) for server in settings.servers],
        "proposal_counts": dict(fates),
        "proposals": _proposals(store),
        "refused": _refused(store),
        "warnings": _stranded(store, settings),
    }


def _counts(store: Store) -> dict[str, Any]:
    """What the index has counted, less the few units that are kept but not served."""
    shelves = served_shelves(store.connection)
    counted = store.index.confidence_counts(list(shelves))
    domains = Counter(store.index.domain_counts(list(shelves)))
    sql = f"SELECT shelf, confidence, json_extract(data, '$.domains') FROM units WHERE {UNSERVED}"
    for shelf, confidence, tags in store.execute(sql):
        if shelf in shelves:
            counted.append((shelf, settled(confidence), -1))
            domains.subtract({tag.lower() for tag in json.loads(tags)})
    tiers, buckets = Counter[str](), dict.fromkeys(BUCKETS, 0)
    for shelf, confidence, count in counted:
        tiers["local" if shelf == OWN_SHELF else "public" if shelves[shelf] else "private"] += count
        buckets[bucket_of(confidence)] += count
    return {
        "total_count": tiers.total(),
        "tier_counts": {"local": 0, **+tiers},
        "domain_counts": dict((+domains).most_common()),
        "confidence_distribution": buckets,
    }


def _server(store: Store, settings: Settings, url: str) -> dict[str, Any]:
    state = servers.state(store, url)
    return {
        "url": url,
        "role": "team" if settings.team and settings.team.url == url else "commons",
        "user": state.user,
        "space": state.home,
        "synced_at": timestamp(datetime.fromtimestamp(state.synced_at, UTC)) if state.synced_at else None,
        "problem": state.problem,
    }


def _proposals(store: Store) -> list[dict[str, Any]]:
    """Those that failed first, then the latest."""
    order = "fate IN ('rejected', 'refused', 'removed') AND changed_at > ? DESC, changed_at DESC"
    listed = outbox.submissions(store, f"TRUE ORDER BY {order} LIMIT {_LISTED}", time.time() - _REFUSALS_SHOWN_SECONDS)
    return [
        {
            "id": sent.unit_id,
            "summary": store.value("SELECT json_extract(data, '$.summary') FROM units WHERE id = ?", sent.unit_id)
            or "",
            "to": "commons" if sent.to_commons else "team",
            "fate": sent.fate,
            "reason": sent.reason,
        }
        for sent in listed
    ]


def _refused(store: Store) -> list[dict[str, str]]:
    """Refusals that have no proposal to show them."""
    rows = store.execute(
        "SELECT kind, unit_id, message FROM operations WHERE state = 'refused' AND NOT replayed AND settled_at > ? "
        f"AND kind NOT IN ('propose', 'revise', 'nominate') ORDER BY position DESC LIMIT {_LISTED}",
        (time.time() - _REFUSALS_SHOWN_SECONDS,),
    )
    return [{"kind": kind, "id": unit_id, "reason": message} for kind, unit_id, message in rows]


def _stranded(store: Store, settings: Settings) -> list[str]:
    """Operations that no sync will send, because their server or user is no longer the configured one."""
    warnings = []
    for (url,) in store.execute("SELECT DISTINCT server FROM operations WHERE state = 'pending'").fetchall():
        server = settings.server_at(url)
        count = outbox.count_pending(store, url)
        if server in settings.servers:
            count -= sum(1 for _ in outbox.sendable(store, server, servers.state(store, url).identity))
        if count:
            warnings.append(
                f"{count} change(s) wait for {url} under a key that is not in use now. "
                "Use that key again, or send a unit with the present one by `cq share ID`."
            )
    return warnings
