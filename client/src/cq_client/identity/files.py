"""Small JSON files in the home folder, readable by their owner only."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from cq_client.core.errors import CqError
from cq_client.settings import write_private


def path_for(home: str, kind: str, name: str) -> Path:
    return Path(home, f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:16]}.json")


def read(path: Path, *names: str) -> dict[str, Any] | None:
    try:
        saved = json.loads(path.read_bytes())
        return {name: saved[name] for name in names}
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise CqError(f"{path} is damaged: delete it, and run `cq login` or `cq sign` again") from None


def write(path: Path, saved: dict[str, Any]) -> None:
    os.makedirs(path.parent, mode=0o700, exist_ok=True)
    write_private(str(path), json.dumps(saved))
