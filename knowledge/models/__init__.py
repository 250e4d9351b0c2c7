from knowledge.models.catalog import Facet, FacetCount
from knowledge.models.spaces import PendingShelf, Space
from knowledge.models.sync import Epoch, Outcome, Receipt, Usage
from knowledge.models.units import Alias, Revision, Unit, Vote

__all__ = [
    "Alias",
    "Epoch",
    "Facet",
    "FacetCount",
    "Outcome",
    "PendingShelf",
    "Receipt",
    "Revision",
    "Space",
    "Unit",
    "Usage",
    "Vote",
]
