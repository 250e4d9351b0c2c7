"""What the installer remembers between runs, so that it later removes only what it added."""

import hashlib
import json
from pathlib import Path

from cq_client.home import home_folder
from cq_client.install.changes import Changes, UneditableFileError


class Receipt:
    """Facts about paths: that a file's text is ours, or that something empty was there before us."""

    def __init__(self, changes: Changes) -> None:
        self.path = Path(home_folder(), "installed.json")
        self._changes = changes
        try:
            self._facts: dict[str, str] = dict(json.loads(changes.read(self.path) or "{}"))
        except (ValueError, TypeError) as error:
            raise UneditableFileError(self.path, "is damaged; delete it") from error

    def note_written(self, path: Path, text: str) -> None:
        self._note(str(path), digest(text))

    def wrote(self, path: Path, text: str) -> bool:
        return self._facts.get(str(path)) == digest(text)

    def note_found_empty(self, path: Path, *keys: str) -> None:
        self._note("#".join([str(path), *keys]), "found empty")

    def found_empty(self, path: Path, *keys: str) -> bool:
        return self._facts.get("#".join([str(path), *keys])) == "found empty"

    def _note(self, subject: str, fact: str) -> None:
        self._facts[subject] = fact
        self._changes.write(self.path, json.dumps(self._facts, indent=1, sort_keys=True))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
