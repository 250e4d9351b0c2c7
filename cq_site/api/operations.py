"""Applying a client's outbox, each operation exactly once."""

from typing import Any

from django.db import transaction

from accounts.keys import Caller
from accounts.rates import spend
from cq_client.core.errors import CqError, RateLimitedError
from cq_client.core.protocol import Result
from cq_client.core.schema import validate
from cq_site.api.inputs import KeyedOperation, OperationInput
from knowledge.models import Receipt, Unit, Usage
from knowledge.search import find_unit
from knowledge.spaces import commons, home_space, require_member
from review.entry.proposals import nominate, propose
from review.trust.voting import confirm, flag
from review.upkeep.editing import revise, supersede, withdraw

_COUNTS_AS = {"confirm": "vote", "usage": "vote", "flag": "flag", "nominate": "nominate"}


def apply_operations(caller: Caller, address: str, operations: list[KeyedOperation]) -> list[Result]:
    results: list[Result] = []
    for position, operation in enumerate(operations):
        try:
            spend(_COUNTS_AS.get(str((operation.model_extra or {}).get("kind")), "propose"), address)
            unit_id = _apply_once(caller, operation)
        except RateLimitedError as limit:
            # The rest wait too: they may build on this one.
            return results + [
                {"key": waiting.key, "status": "later", "message": str(limit), "retry_after": limit.retry_after}
                for waiting in operations[position:]
            ]
        except CqError as error:
            results.append({"key": operation.key, "status": "refused", "message": str(error)})
        else:
            results.append({"key": operation.key, "status": "applied"})
            if unit_id:
                results[-1]["unit_id"] = unit_id
    return results


@transaction.atomic
def _apply_once(caller: Caller, operation: KeyedOperation) -> str:
    """The receipt commits with the change. A second drain at once waits on its unique key, then reads it."""
    caller.require_write()
    if (operation.model_extra or {}).get("kind") == "usage":  # totals, which are safe to store twice
        _apply(caller, operation.model_extra or {})
        return ""
    receipt, is_new = Receipt.objects.get_or_create(user=caller.user, key=operation.key)
    if is_new and (unit := _apply(caller, operation.model_extra or {})):
        receipt.unit_id = unit.uid
        receipt.save(update_fields=["unit_id"])
    return receipt.unit_id


def _apply(caller: Caller, fields: dict[str, Any]) -> Unit | None:
    user, given = caller.user, validate(OperationInput, fields)
    match given.kind:
        case "propose":
            return propose(
                user, home_space(caller), given.content, unit_id=given.unit_id, signature=given.signature
            ).unit
        case "revise":
            return revise(user, given.unit_id, given.content, signature=given.signature).unit
        case "withdraw":
            return withdraw(user, given.unit_id)
        case "supersede":
            return supersede(user, given.unit_id, given.successor_id)
        case "confirm":
            return confirm(user, given.unit_id, error=given.error, version=given.version)
        case "flag":
            return flag(user, given.unit_id, fields, version=given.version)
        case "nominate" if given.content:
            return propose(user, commons(), given.content, signature=given.signature).unit
        case "nominate":
            return nominate(user, find_unit(user, given.unit_id)).unit
    _record_usage(caller, given)
    return None


def _record_usage(caller: Caller, given: OperationInput) -> None:
    space = home_space(caller)
    require_member(caller.user, space)
    rows = [
        Usage(space=space, user=caller.user, client=given.client, day=day, **counts.__dict__)
        for day, counts in given.days.items()
    ]
    Usage.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["space", "day", "user", "client"],
        update_fields=["shown", "confirmed"],
    )
