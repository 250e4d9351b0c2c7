import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cq_client.cli import common
from cq_client.reflect.candidates import new_candidates
from cq_client.reflect.render import render_candidates
from cq_client.reflect.sources import all_conversations, latest_conversation


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "transcript",
        nargs="?",
        type=Path,
        help="a Claude Code, Codex or pi transcript (default: this project's latest)",
    )
    source.add_argument("--all", action="store_true", help="every past conversation of this project")
    common.add_format(parser)


def run(args: Namespace) -> None:
    project = Path.cwd()
    if args.transcript:
        files = [args.transcript]
    else:
        files = all_conversations(project) if args.all else latest_conversation(project)
    candidates = new_candidates(files, project)
    print(json.dumps(candidates, indent=2) if args.format == "json" else render_candidates(candidates))
