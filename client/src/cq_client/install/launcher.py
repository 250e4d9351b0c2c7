"""How a host starts cq: by absolute path, since editors often lack the shell's PATH and variables."""

import os
import re
import shlex
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from cq_client.core.errors import CqError
from cq_client.home import home_folder


@dataclass(frozen=True)
class Launcher:
    program: str
    windows: bool = False
    home: str = ""  # cq's folder, if a variable has moved it

    @classmethod
    def current(cls) -> "Launcher":
        windows = sys.platform == "win32"
        home = home_folder() if os.environ.get("CQ_HOME") or os.environ.get("XDG_DATA_HOME") else ""
        started = Path(sys.argv[0])
        folder = started.parent if started.stem == "cq" else Path(sysconfig.get_path("scripts"))
        program = folder / ("cq.exe" if windows else "cq")
        if not program.is_file():
            raise CqError(f"the cq program is not at {program}; install the client with pip, then run its `cq`")
        return cls(program.resolve().as_posix(), windows, home)

    def words(self, *arguments: str) -> list[str]:
        return [self.program, *arguments, *(["--home", self.home] if self.home else [])]

    def fields(self, *arguments: str) -> dict[str, Any]:
        """For settings that start a program without a shell."""
        program, *rest = self.words(*arguments)
        return {"command": program, "args": rest}

    def line(self, *arguments: str) -> str:
        """For settings that give a command line to the shell."""
        words = self.words(*arguments)
        return _powershell_line(words) if self.windows else shlex.join(words)


def runs_cq_hook(handler: object) -> bool:
    """Whether a hook entry is cq's, from any folder, or upstream's. A user's own script around cq is not."""
    if not isinstance(handler, dict):
        return False
    line = str(handler.get("command") or handler.get("bash") or handler.get("powershell") or "").replace("\\", "/")
    try:
        program, *arguments = [line, *handler["args"]] if "args" in handler else shlex.split(line.removeprefix("& "))
    except (ValueError, TypeError):
        return False
    return PurePosixPath(program).name in ("cq", "cq.exe") and arguments[:1] in (["hook"], ["_hook"])


def _powershell_line(words: list[str]) -> str:
    # Bare words mean the same to every Windows shell. PowerShell runs a quoted program only after `&`.
    quoted = [word if re.fullmatch(r"[\w./:-]+", word) else _powershell_string(word) for word in words]
    return " ".join(quoted if quoted[0] == words[0] else ["&", *quoted])


def _powershell_string(word: str) -> str:
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
