"""What the API takes besides a unit's own fields."""

from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from cq_client.core import limits, protocol
from cq_client.core.repository import normalise_remote
from cq_client.core.schema import Input, NoNul, UnitId

Count = Annotated[int, Field(ge=0, le=1_000_000)]
Armored = Annotated[str, Field(max_length=8000), NoNul]
Name = Annotated[str, Field(min_length=1, max_length=64), NoNul]
QueryTags = Annotated[list[str], Field(max_length=64)]


class SearchInput(Input):
    text: str = ""
    domains: QueryTags = []
    languages: QueryTags = []
    frameworks: QueryTags = []
    pattern: str = ""
    limit: int = Field(limits.DEFAULT_RESULTS, gt=0)
    repository: Annotated[str, Field(max_length=limits.REPOSITORY), NoNul, AfterValidator(normalise_remote)] = ""


class ProposalOptions(Input):
    signature: Armored = ""
    # On by default: upstream's clients delete their copy once it is sent, so a near-repeat must not be dropped.
    force: bool = True


class ConfirmationInput(Input):
    error: str = ""


class SuccessorInput(Input):
    successor_id: UnitId


class DayCounts(Input):
    shown: Count = 0
    confirmed: Count = 0


class OperationInput(Input):
    kind: protocol.OperationKind
    unit_id: Annotated[str, Field(max_length=128), NoNul] = ""
    content: dict[str, Any] = {}
    signature: Armored = ""
    version: Count | None = None
    error: str = ""
    successor_id: str = ""
    client: Name = "unnamed"
    days: dict[date, DayCounts] = Field({}, max_length=400)


class KeyedOperation(Input, extra="allow"):
    """The rest is checked as each operation is applied, so that a bad one does not hold up the others."""

    key: Name


class SyncInput(Input):
    identity: str | None = None
    cursors: dict[str, Annotated[str, Field(pattern=r"^[0-9]{1,18}\.[0-9]{1,18}\.[0-9a-f]{0,16}$")]] = {}
    operations: list[KeyedOperation] = Field([], max_length=protocol.MAX_OPERATIONS)
    limit: int = Field(protocol.MAX_CHANGES, ge=0, le=protocol.MAX_CHANGES)
