#!/usr/bin/env python3
"""Run cq from a clone with nothing but Python: `dev.py test`, `lint`, `benchmark`, or a `cq-server` command."""

import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
SOURCE_CHECKS = [
    [str(BIN / "ruff"), "check"],
    [str(BIN / "ruff"), "format", "--check"],
    [str(BIN / "mypy")],
    [str(BIN / "lint-imports")],
    [PYTHON, "manage.py", "makemigrations", "--check", "--dry-run"],
]


def install(lock: str) -> None:
    """Bring the environment up to a lock file, unless it is there already."""
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / lock).read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    stamp = VENV / f"{lock}.sha256"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print(f"Installing {lock} into {VENV} (once)...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if subprocess.call([*pip, "-r", lock, "-e", "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    # Python may be told not to write bytecode as it runs, and the hook has no time to compile.
    subprocess.call([PYTHON, "-m", "compileall", "-q", "client/src"], cwd=ROOT)
    stamp.write_text(wanted.hexdigest())


def lint() -> int:
    with tempfile.TemporaryDirectory() as folder:  # some checks load the settings, which make a data folder
        environment = os.environ | {"CQ_DATA_DIR": folder, "DATABASE_URL": ""}
        return max(abs(subprocess.call(check, cwd=ROOT, env=environment)) for check in SOURCE_CHECKS)


def main(command: str = "help", *arguments: str) -> int:
    install("requirements-dev.lock" if command in ("test", "lint", "benchmark") else "requirements.lock")
    if command == "lint":
        return lint()
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    line = [PYTHON, "-m", "benchmarks"] if command == "benchmark" else [PYTHON, str(ROOT / "manage.py"), command]
    if os.name != "nt":
        os.execv(PYTHON, [*line, *arguments])  # so that signals reach the server itself
    return subprocess.call([*line, *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before anything checks the version
        sys.exit("cq needs Python 3.11 or later.")
    sys.exit(main(*sys.argv[1:]))
