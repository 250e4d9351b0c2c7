"""The project that an agent works in. On the hook's path, so it reads git's files and starts no process."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def is_switched_off(folder: str) -> bool:
    """Whether `CQ_DISABLED=1` is set, or a `.cq-disabled` file lies at or above `folder` within its project."""
    return os.environ.get("CQ_DISABLED") == "1" or any(
        os.path.exists(os.path.join(parent, ".cq-disabled")) for parent in _up_to_project_root(folder)
    )


def project_root(folder: str) -> str:
    """The git work tree around `folder`, or else `folder` itself."""
    *_, root = _up_to_project_root(folder)
    return root if os.path.exists(os.path.join(root, ".git")) else folder


def repository_of(folder: str) -> str:
    """The normalised remote (`origin`, else the first) of the git repository around `folder`, or ""."""
    try:
        remotes = _remotes(_read(os.path.join(_git_folder(project_root(folder)), "config")))
    except (OSError, ValueError):
        return ""
    if not remotes:
        return ""
    from cq_client.core.repository import normalise_remote

    return normalise_remote(remotes.get("origin") or next(iter(remotes.values())))


def _up_to_project_root(folder: str) -> Iterator[str]:
    folder = os.path.abspath(folder)
    yield folder
    while not os.path.exists(os.path.join(folder, ".git")) and (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder


def _git_folder(root: str) -> str:
    """In a worktree or submodule `.git` is a file that points on, and a worktree shares its main folder's config."""
    git = os.path.join(root, ".git")
    if os.path.isfile(git):
        git = os.path.join(root, _read(git).removeprefix("gitdir:").strip())
    common = os.path.join(git, "commondir")
    return os.path.join(git, _read(common).strip()) if os.path.isfile(common) else git


def _remotes(config: str) -> dict[str, str]:
    remotes: dict[str, str] = {}
    remote = ""
    for line in map(str.strip, config.splitlines()):
        key, _, value = line.partition("=")
        if line.startswith("["):
            remote = line.partition('"')[2].partition('"')[0] if line.lower().startswith("[remote ") else ""
        elif remote and key.strip().lower() == "url":
            remotes.setdefault(remote, value.strip().strip('"'))
    return remotes


def _read(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()
