"""One name for a git repository, however its remote is spelled."""

import re

_REMOTE = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/]*@)?(?P<host>[^/:]*)(?::\d+(?=/))?[:/]*(?P<path>.*)", re.DOTALL)


def normalise_remote(remote: str) -> str:
    """`git@Example.com:Acme/App.git` and `https://user@example.com/acme/app/` are both `example.com/acme/app`."""
    parts = _REMOTE.match(remote.strip().lower().replace("\\", "/"))
    assert parts  # every group may be empty
    return f"{parts['host']}/{parts['path']}".rstrip("/").removesuffix(".git")
