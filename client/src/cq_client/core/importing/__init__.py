"""Reading units from JSON Lines and from upstream's databases, for `cq import` and `cq-server import`."""

from cq_client.core.importing.conversion import ImportedUnit
from cq_client.core.importing.sources import read_units

__all__ = ["ImportedUnit", "read_units"]
