"""Syncing without anyone waiting for it."""

from __future__ import annotations

import os
import sys

from cq_client.home import SETTINGS_FILE, home_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.settings import Settings


def start_detached_sync(settings: Settings | None = None) -> None:
    """Run a sync that outlives this process and holds none of its pipes. Does nothing if no server is set."""
    environment = {**os.environ, "CQ_HOME": settings.home if settings else home_folder()}
    if settings and settings.team:
        environment |= {"CQ_ADDR": settings.team.url, "CQ_API_KEY": settings.team.key}
    if not environment.get("CQ_ADDR") and not os.path.exists(os.path.join(environment["CQ_HOME"], SETTINGS_FILE)):
        return
    import subprocess
    import threading

    # -P: the agent's working folder is anybody's code, and must not be on the import path.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "cq_client", "sync", "--background"],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
    threading.Thread(target=process.wait, daemon=True).start()  # a long-lived caller leaves no zombie
