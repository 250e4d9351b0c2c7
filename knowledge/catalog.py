"""Headings under which live units are browsed and counted."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Exists, OuterRef, Sum

from accounts.models import User
from cq_client.core.confidence import BUCKETS, bucket_of
from knowledge.models import Facet, FacetCount, Space, Unit

EVERY_UNIT = "state:live"

# Django's bulk upsert can overwrite a count but not add to it; both databases share this syntax.
_ADD_TO_COUNT = """
    INSERT INTO knowledge_facetcount (space_id, kind, value, count) VALUES (%s, %s, %s, %s)
    ON CONFLICT (space_id, kind, value) DO UPDATE SET count = knowledge_facetcount.count + excluded.count
"""
_FACETS = "knowledge_facet (space_id, name, unit_id)"  # an import adds several for each unit: too many for models


def facets_of(unit: Unit) -> set[str]:
    if unit.state != Unit.State.LIVE:
        return set()
    content = unit.revision.content
    return {
        EVERY_UNIT,
        f"confidence:{bucket_of(unit.confidence)}",
        f"month:{unit.first_observed:%Y-%m}",
        *(f"domain:{domain}" for domain in content["domains"]),
        *(f"language:{language.lower()}" for language in content["languages"]),
    }


def file_new(space_id: int, units: Iterable[Unit]) -> None:
    if added := [(name, unit.pk) for unit in units for name in facets_of(unit)]:
        _apply(space_id, added, [])


def refile(unit: Unit) -> None:
    before, after = set(unit.facets.values_list("name", flat=True)), facets_of(unit)
    if before != after:
        Facet.objects.filter(unit=unit, name__in=before - after).delete()
        _apply(unit.space_id, [(name, unit.pk) for name in after - before], before - after)


def _apply(space_id: int, added: list[tuple[str, int]], removed: Iterable[str]) -> None:
    changes = Counter(name for name, _ in added)
    changes.subtract(removed)
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_TO_COUNT, [(space_id, *name.split(":", 1), step) for name, step in changes.items()])
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {_FACETS} FROM STDIN") as copy:
                for facet in added:
                    copy.write_row((space_id, *facet))
        else:
            cursor.executemany(f"INSERT INTO {_FACETS} VALUES (%s, %s, %s)", [(space_id, *facet) for facet in added])


def counts(space: Space, kind: str, limit: int | None = None) -> dict[str, int]:
    """The space's commonest values of one kind, with how many live units have each."""
    rows = space.facet_counts.filter(kind=kind, count__gt=0).order_by("-count")
    return dict(rows.values_list("value", "count")[:limit])


def count_under(space: Space, name: str = EVERY_UNIT) -> int:
    kind, value = name.split(":", 1)
    return space.facet_counts.filter(kind=kind, value=value).values_list("count", flat=True).first() or 0


def newest_under(space: Space, names: Sequence[str], before: int | None, limit: int) -> list[int]:
    """Row ids of the live units that stand under all the headings. It walks the rarest heading's index."""
    rarest, *others = sorted(names or [EVERY_UNIT], key=lambda name: count_under(space, name))
    facets = Facet.objects.filter(space=space, name=rarest)
    for name in others:
        facets = facets.filter(Exists(Facet.objects.filter(space=space, name=name, unit=OuterRef("unit"))))
    if before is not None:
        facets = facets.filter(unit__lt=before)
    return list(facets.order_by("-unit_id").values_list("unit", flat=True)[:limit])


def statistics(user: User | None) -> dict[str, object]:
    """Upstream's summary of the live units that the user may see."""
    visible = FacetCount.objects.filter(space__in=Space.objects.visible_to(user), count__gt=0)
    tiers: Counter[str] = Counter()
    buckets = dict.fromkeys(BUCKETS, 0)
    for row in visible.filter(kind="confidence").select_related("space"):
        tiers[row.space.tier] += row.count
        buckets[row.value] += row.count
    domains = (
        visible.filter(kind="domain").values_list("value").annotate(total=Sum("count")).order_by("-total", "value")
    )
    return {
        "total_count": tiers.total(),
        "tier_counts": dict(tiers),
        "domain_counts": dict(domains),
        "confidence_distribution": buckets,
    }
