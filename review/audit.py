"""Writing the audit trail, and keeping it as written."""

from typing import Any

from django.db import connections

from accounts.models import User
from knowledge.models import Revision, Space, Unit
from review.models import AuditEntry

_TRIGGERS = {
    "postgresql": [
        """CREATE OR REPLACE FUNCTION review_refuse_change() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE EXCEPTION 'The audit trail is append-only.'; END $$""",
        """CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE ON review_auditentry
        FOR EACH ROW EXECUTE FUNCTION review_refuse_change()""",
    ],
    # SQLite has no TRUNCATE, so refusing DELETE would break Django's `flush`. The model refuses it.
    "sqlite": [
        """CREATE TRIGGER IF NOT EXISTS append_only BEFORE UPDATE ON review_auditentry
        BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END"""
    ],
}


def record(action: str, actor: User | None, revision: Revision) -> None:
    unit = revision.unit
    AuditEntry.objects.create(
        space_id=unit.space_id, actor=actor, action=action, unit_uid=unit.uid, revision_hash=revision.hash
    )


def record_in(space: Space, action: str, actor: User | None, person: User | None = None) -> None:
    AuditEntry.objects.create(space=space, actor=actor, action=action, person=person)


def was_withdrawn(revision: Revision) -> bool:
    """Whether its author took the unit out of service after this wording was published."""
    entries = AuditEntry.objects.filter(unit_uid=revision.unit.uid, revision_hash=revision.hash)
    return entries.filter(action=Unit.State.WITHDRAWN, created_at__gte=revision.published_at).exists()


def protect_trail(using: str, **signal: Any) -> None:
    connection = connections[using]
    if AuditEntry._meta.db_table in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in _TRIGGERS[connection.vendor]:
                cursor.execute(statement)
