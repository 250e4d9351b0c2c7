"""Where conversations are kept: the hosts' transcripts, and the hook's journal for hosts that have none we read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cq_client.home import home_folder
from cq_client.hooks.journal import Journal, journals
from cq_client.hooks.results import first_text, mapping
from cq_client.project import project_root

_HOSTS_WITH_TRANSCRIPTS = ("claude", "codex", "pi")


def latest_conversation(folder: Path) -> list[Path]:
    """The files of the latest conversation in the project around `folder`, its subagents' included."""
    transcript = next(_transcripts(folder), None)
    for journal in _journals(folder, besides_transcripts=bool(transcript)):
        if not transcript or journal.changed_at() > transcript.stat().st_mtime:
            return [Path(journal.steps_path)]
    return _with_subagents(transcript) if transcript else []


def all_conversations(folder: Path) -> list[Path]:
    files = [file for transcript in _transcripts(folder) for file in _with_subagents(transcript)]
    return files + [Path(journal.steps_path) for journal in _journals(folder, besides_transcripts=bool(files))]


def journal_at(file: Path) -> Journal | None:
    return next((journal for journal in journals(home_folder()) if Path(journal.steps_path) == file), None)


def is_host_transcript(path: str) -> bool:
    if not path.isprintable():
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


def _journals(folder: Path, besides_transcripts: bool) -> Iterator[Journal]:
    """A transcript tells more than the journal of the same conversation."""
    for journal in journals(home_folder()):
        is_transcribed = besides_transcripts and any(map(journal.is_from, _HOSTS_WITH_TRANSCRIPTS))
        if journal.is_about(str(folder)) and not is_transcribed:
            yield journal


def _transcripts(folder: Path) -> Iterator[Path]:
    """The transcripts of conversations that were started in the project, the latest first."""
    project = project_root(os.path.realpath(folder))
    claude, codex, pi = _roots()
    name = re.sub(r"[^A-Za-z0-9]", "-", project)
    found = [*claude.glob(f"{name[:200]}*/*.jsonl"), *codex.glob("**/rollout-*.jsonl"), *pi.glob("*/*.jsonl")]
    for file in sorted(filter(Path.is_file, found), key=lambda file: -file.stat().st_mtime):
        if file.parent.name == name or _project_of(file) == project:
            yield file


def _project_of(transcript: Path) -> str:
    with transcript.open(encoding="utf-8-sig", errors="replace") as file:
        for _ in range(20):
            record = mapping(file.readline(1_000_000))
            folder = first_text(mapping(record.get("payload")) or record, "cwd")
            if folder and folder.isprintable():
                return project_root(os.path.realpath(folder))
    return ""


def _with_subagents(transcript: Path) -> list[Path]:
    return [transcript, *sorted(transcript.with_suffix("").glob("subagents/*.jsonl"))]
