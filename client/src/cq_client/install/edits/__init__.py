"""The kinds of edit that a host's row is made of. Each can be applied, any number of times, and reverted."""

from pathlib import Path
from typing import Protocol

from cq_client.install.changes import Changes
from cq_client.install.receipt import Receipt


class Edit(Protocol):
    @property
    def path(self) -> Path: ...

    def apply(self, changes: Changes, receipt: Receipt) -> None: ...

    def revert(self, changes: Changes, receipt: Receipt) -> None: ...
