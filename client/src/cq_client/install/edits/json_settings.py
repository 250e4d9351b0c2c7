"""A host's JSON file, in which containers are made on demand and removed once we have emptied them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cq_client.install.changes import Changes, UneditableFileError
from cq_client.install.jsonc import Document
from cq_client.install.receipt import Receipt

Names = tuple[str, ...]


class JsonSettings:
    def __init__(self, path: Path, text: str | None, receipt: Receipt) -> None:
        self._path, self._receipt = path, receipt
        self.document = Document(text or "")
        self._found = None if text is None else self.document.value or {}
        if self.document.is_blank():
            self.document = Document(f"{text}\n{{}}\n" if text else "{}\n")
        self.get(())

    def get(self, keys: Names, kind: type = dict) -> Any:
        """The container at `keys`, empty if there is none."""
        value = self.get(keys[:-1]).get(keys[-1], kind()) if keys else self.document.value
        if not isinstance(value, kind):
            name = f"`{'.'.join(keys)}`" if keys else "the top level"
            raise UneditableFileError(self._path, f"{name} should be {'an object' if kind is dict else 'a list'}")
        return value

    def make(self, keys: Names, kind: type = dict) -> None:
        found = self._found
        for depth in range(len(keys) + 1):
            if found in ({}, []):
                self._receipt.note_found_empty(self._path, *keys[:depth])
            if depth < len(keys):
                if keys[depth] not in self.get(keys[:depth]):
                    self.document.add(keys[:depth], kind() if depth == len(keys) - 1 else {}, keys[depth])
                found = found.get(keys[depth]) if found else None

    def put(self, keys: Names, fields: dict[str, Any]) -> None:
        """Set these fields of the object at `keys`, and keep its others."""
        if keys and keys[-1] not in self.get(keys[:-1]):
            self.make(keys[:-1])
            self.document.add(keys[:-1], fields, keys[-1])
        for name, value in fields.items():
            if name not in self.get(keys):
                self.document.add(keys, value, name)
            elif self.get(keys)[name] != value:
                self.document.replace((*keys, name), value)

    def prune(self, keys: Names, kind: type = dict) -> None:
        if keys and self.is_spare(keys, kind):
            self.document.remove(keys)
            self.prune(keys[:-1])

    def is_spare(self, keys: Names, kind: type = dict) -> bool:
        wanted = self.document.has_comments(keys) or self._receipt.found_empty(self._path, *keys)
        return not wanted and not self.get(keys, kind)


@contextmanager
def json_settings(path: Path, changes: Changes, receipt: Receipt) -> Iterator[JsonSettings]:
    try:
        settings = JsonSettings(path, changes.read(path), receipt)
    except json.JSONDecodeError as error:
        raise UneditableFileError(path, f"is not valid JSON: {error}") from error
    except (RecursionError, ValueError) as error:
        raise UneditableFileError(path, "holds a value too deep or too long to read") from error
    opened = settings.document.text
    yield settings
    if settings.document.text != opened:
        changes.write(path, None if settings.is_spare(()) and not path.is_symlink() else settings.document.text)
