"""Where conversations are kept: the hosts' transcripts, and the hook's journal for hosts that have none we read."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from cq_client.hooks.journal import Journal, journals
from cq_client.hooks.results import first_text, mapping

SAME_MOMENT = 120  # seconds by which a transcript may lag behind the hook's record of the same conversation


def latest_conversation(project: Path) -> list[Path]:
    """The files of the project's latest conversation, its subagents' included."""
    for folder in _up_to_repository_root(project):
        transcript = next(_transcripts(folder), None)
        journal = next((journal for journal in journals() if journal.is_about(str(folder))), None)
        if journal and not (transcript and transcript.stat().st_mtime + SAME_MOMENT >= journal.changed_at()):
            return [Path(journal.steps_path)]
        if transcript:
            return _with_subagents(transcript)
    return []


def all_conversations(project: Path) -> list[Path]:
    """Every conversation held in the project. One that is both a transcript and a journal is read in both."""
    files: list[Path] = []
    for folder in _up_to_repository_root(project):
        files += (file for transcript in _transcripts(folder) for file in _with_subagents(transcript))
        files += (Path(journal.steps_path) for journal in journals() if journal.is_about(str(folder)))
    return files


def journal_at(file: Path) -> Journal | None:
    return next((journal for journal in journals() if Path(journal.steps_path) == file), None)


def is_host_transcript(path: str) -> bool:
    if "\0" in path:
        return False
    file = Path(os.path.realpath(os.path.expanduser(path)))
    return file.suffix == ".jsonl" and any(file.is_relative_to(root.resolve()) for root in _roots())


def _roots() -> tuple[Path, Path, Path]:
    def configured(variable: str, default: str) -> Path:
        return Path(os.environ.get(variable) or default).expanduser()

    return (
        configured("CLAUDE_CONFIG_DIR", "~/.claude") / "projects",
        configured("CODEX_HOME", "~/.codex") / "sessions",
        configured("PI_CODING_AGENT_DIR", "~/.pi/agent") / "sessions",
    )


def _transcripts(folder: Path) -> Iterator[Path]:
    """The transcripts of conversations that were started in this folder, the latest first."""
    claude, codex, pi = _roots()
    named = set((claude / re.sub(r"[^A-Za-z0-9]", "-", str(folder))).glob("*.jsonl"))
    files = filter(Path.is_file, [*named, *codex.glob("**/rollout-*.jsonl"), *pi.glob("*/*.jsonl")])
    for file in sorted(files, key=lambda file: -file.stat().st_mtime):
        if file in named or _started_in(file) == str(folder):
            yield file


def _started_in(transcript: Path) -> str:
    with transcript.open("rb") as file:
        try:
            header = mapping(json.loads(file.readline(1_000_000)))
        except (ValueError, RecursionError):
            return ""
    folder = first_text(mapping(header.get("payload")) or header, "cwd")
    return os.path.realpath(folder) if folder and "\0" not in folder else ""


def _with_subagents(transcript: Path) -> list[Path]:
    return [transcript, *sorted(transcript.with_suffix("").glob("subagents/*.jsonl"))]


def _up_to_repository_root(folder: Path) -> list[Path]:
    folders = [folder, *folder.parents]
    root = next((place for place, above in enumerate(folders) if (above / ".git").exists()), 0)
    return folders[: root + 1]
