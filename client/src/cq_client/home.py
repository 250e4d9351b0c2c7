"""Where the client keeps its state. On the hook's path, so it imports no platform library."""

import os
import sys

SETTINGS_FILE = "settings.json"


def home_folder(chosen: str | os.PathLike[str] | None = None) -> str:
    """The chosen folder, `CQ_HOME`, or the platform's data folder. It may not exist yet."""
    if chosen := chosen or os.environ.get("CQ_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~"), "cq")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support/cq")
    return xdg_folder()


def xdg_folder() -> str:
    """cq's folder by the XDG rules, which upstream follows on every platform."""
    data = os.environ.get("XDG_DATA_HOME", "")
    return os.path.join(data if os.path.isabs(data) else os.path.expanduser("~/.local/share"), "cq")
