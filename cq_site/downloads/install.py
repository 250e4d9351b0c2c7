"""Installs a cq server's client in an environment of its own, connects it, and sets up the coding agents.

    python3 install.py SERVER_URL [HOST ...]

With CQ_API_KEY set it asks nothing. Run it again to upgrade. It also starts on a Python too old for the client.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

OLDEST_PYTHON = (3, 11)
WINDOWS = sys.platform == "win32"


def main(url: str, hosts: "list[str]") -> int:
    data = os.environ.get("LOCALAPPDATA" if WINDOWS else "XDG_DATA_HOME") or Path.home() / ".local/share"
    cq = install_client(url, Path(data, "cq-client").absolute())
    print(f"Installed {cq}", flush=True)
    put_on_path(cq)
    failed = [step for step in (["login", url], ["install", *hosts]) if subprocess.call([cq, *step])]
    for step in failed:
        print(f"Not finished. Correct the fault above, then run: cq {' '.join(step)}", file=sys.stderr)
    return int(bool(failed))


def install_client(url: str, environment: Path) -> Path:
    scripts = environment / ("Scripts" if WINDOWS else "bin")
    python, cq = (scripts / (f"{name}.exe" if WINDOWS else name) for name in ("python", "cq"))
    pip = [str(python), "-Im", "pip", "install", "--quiet", "--disable-pip-version-check"]
    print(f"Installing the cq client from {url}", flush=True)
    with urllib.request.urlopen(f"{url}/downloads/client", timeout=60) as reply:
        name, content = Path(reply.url).name, reply.read()
    with tempfile.TemporaryDirectory() as folder:
        wheel = Path(folder, name)
        wheel.write_bytes(content)
        upgrading = cq.exists() and python.exists()
        if not upgrading:
            venv = [recent_python(), "-Im", "venv", "--clear", str(environment)]
            run(venv, "Python could not make an environment (on Debian and Ubuntu, install python3-venv)")
        run([*pip, str(wheel)], "pip could not install the client's dependencies")
        if upgrading:  # pip keeps another build of the same version unless told
            run([*pip, "--force-reinstall", "--no-deps", str(wheel)], "pip could not replace the client")
    return cq


def recent_python() -> str:
    if sys.version_info >= OLDEST_PYTHON:
        return sys.executable
    found = (shutil.which(f"python3.{minor}") for minor in range(OLDEST_PYTHON[1], 30))
    return next(filter(None, found), None) or sys.exit("Error: cq needs Python 3.11 or later")


def put_on_path(cq: Path) -> None:
    """For the user's terminal alone: the coding agents get the whole path."""
    link = Path.home() / ".local/bin/cq"
    if not WINDOWS and not os.path.lexists(link):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(cq)
    found = shutil.which("cq")
    if not found or not cq.samefile(found):
        folder = link.parent if link.exists() and cq.samefile(link) else cq.parent
        print(f"To type `cq` in a terminal, put {folder} {'first ' if found else ''}on your PATH.", flush=True)


def run(command: "list[str]", problem: str) -> None:
    if subprocess.call(command):
        sys.exit(f"Error: {problem}")


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1].rstrip("/"), sys.argv[2:]) if sys.argv[1:] else __doc__)
    except OSError as error:
        sys.exit(f"Error: {error}")
