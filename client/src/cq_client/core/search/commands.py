"""Commands that only show text. A failure in what they show is somebody else's."""

from __future__ import annotations

import re

from cq_client.core.search.vocabulary import words

_READERS = words("""
    ack ag awk bat cat cd cq cut diff echo egrep fgrep find grep head less ls man more nl printf rg sed sort tail type
    uniq wc
""")
_GIT_READERS = words("blame diff grep log reflog shortlog show")


def only_reads(command: str, output: str) -> bool:
    """Whether every program in `command` shows files or history, and none of them complained in its own name."""
    unquoted = re.sub(r"'[^']*+'|\"[^\"]*+\"|\d?>&\d", "", command[:2000])
    calls = [call for part in re.split(r"[|;&\n(]", unquoted) if (call := part.split())]
    if not calls or not all(map(_reads, calls)):
        return False
    own = ("fatal: ", "bash: ", "zsh:", "sh: ", "/bin/", *(f"{call[0]}: " for call in calls))
    return not any(line.startswith(own) for line in output[:1000].split("\n")[:2] + output[-1000:].split("\n")[-3:])


def _reads(call: list[str]) -> bool:
    return not _GIT_READERS.isdisjoint(call[1:4]) if call[0] == "git" else call[0] in _READERS
