"""Headings under which live units are browsed and counted."""

from collections import Counter
from collections.abc import Iterable

from django.db import connection
from django.db.models import Sum

from accounts.models import User
from cq_client.core.confidence import BUCKETS, bucket_of
from knowledge.models import Facet, FacetCount, Space, Unit

# Django's bulk upsert can overwrite a count but not add to it; both databases share this syntax.
_ADD_TO_COUNT = """
    INSERT INTO knowledge_facetcount (space_id, kind, value, count) VALUES (%s, %s, %s, %s)
    ON CONFLICT (space_id, kind, value) DO UPDATE SET count = knowledge_facetcount.count + excluded.count
"""
_ADD_FACET = "INSERT INTO knowledge_facet (space_id, name, unit_id) VALUES (%s, %s, %s)"


def facets_of(unit: Unit) -> set[str]:
    if unit.state != Unit.State.LIVE:
        return set()
    content = unit.revision.content
    return {
        f"confidence:{bucket_of(unit.confidence)}",
        f"month:{unit.first_observed:%Y-%m}",
        *(f"domain:{domain}" for domain in content["domains"]),
        *(f"language:{language.lower()}" for language in content["languages"]),
    }


def file_new(space_id: int, units: Iterable[Unit]) -> None:
    _apply(space_id, [(name, unit.pk) for unit in units for name in facets_of(unit)], [])


def refile(unit: Unit) -> None:
    before, after = set(unit.facets.values_list("name", flat=True)), facets_of(unit)
    if before != after:
        Facet.objects.filter(unit=unit, name__in=before - after).delete()
        _apply(unit.space_id, [(name, unit.pk) for name in after - before], before - after)


def _apply(space_id: int, added: list[tuple[str, int]], removed: Iterable[str]) -> None:
    changes = Counter(name for name, _ in added)
    changes.subtract(removed)
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_FACET, [(space_id, *facet) for facet in added])
        cursor.executemany(_ADD_TO_COUNT, [(space_id, *name.split(":", 1), step) for name, step in changes.items()])


def statistics(user: User | None) -> dict[str, object]:
    """Upstream's summary of the live units that the user may see."""
    counts = FacetCount.objects.filter(space__in=Space.objects.visible_to(user), count__gt=0)
    tiers: Counter[str] = Counter()
    buckets = dict.fromkeys(BUCKETS, 0)
    for row in counts.filter(kind="confidence").select_related("space"):
        tiers[row.space.tier] += row.count
        buckets[row.value] += row.count
    domains = counts.filter(kind="domain").values_list("value").annotate(total=Sum("count")).order_by("-total", "value")
    return {
        "total_count": tiers.total(),
        "tier_counts": dict(tiers),
        "domain_counts": dict(domains),
        "confidence_distribution": buckets,
    }
