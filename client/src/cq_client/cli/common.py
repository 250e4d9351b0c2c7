"""Options and output that several commands share."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from cq_client.api import Client
from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.render import one_line, printable
from cq_client.models import KnowledgeUnit
from cq_client.upstream_db import first_offer

# Valid in JSON as they are, but a terminal would act on them, and some readers split lines at them.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def open_client(args: Namespace, *, offer_import: bool = True) -> Client:
    client = Client(args.addr, api_key=args.api_key, timeout=args.timeout)
    if offer_import and (offer := first_offer(client.settings.home)):
        warn([offer])
    return client


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")


def add_tags(parser: ArgumentParser) -> None:
    for name in ("domain", "language", "framework"):
        parser.add_argument(f"--{name}", dest=f"{name}s", metavar="TAG", action="append", help="may be repeated")
    parser.add_argument("--pattern", help="a cross-cutting concern")


def add_content(parser: ArgumentParser) -> None:
    parser.add_argument("--summary", help="the problem in one line")
    parser.add_argument("--detail", help="its cause")
    parser.add_argument("--action", help="what fixes it")
    add_tags(parser)
    add_error(parser, "output of the failure that it fixes")
    parser.add_argument("--dead-end", dest="dead_ends", metavar="TEXT", action="append", help="what failed; repeatable")
    parser.add_argument("--repository", metavar="REMOTE", help='show it only in this git repository; "." for this one')


def add_error(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument("--error", metavar="TEXT", help=f"{purpose}; - reads stdin")


def tags(args: Namespace) -> dict[str, Any]:
    def split(given: list[str] | None) -> list[str] | None:
        return given and [tag for item in given for tag in item.split(",")]

    return {name: split(getattr(args, name)) for name in ("domains", "languages", "frameworks")} | {
        "pattern": args.pattern
    }


def content(args: Namespace) -> dict[str, Any]:
    text = {name: getattr(args, name) for name in ("summary", "detail", "action", "dead_ends", "repository")}
    return text | tags(args) | {"error": text_or_stdin(args.error, "error")}


def text_or_stdin(text: str | None, field: str) -> str:
    if text != "-":
        return text or ""
    if len(piped := sys.stdin.read(limits.RAW_OUTPUT + 1)) > limits.RAW_OUTPUT:
        raise InvalidInputError(field, f"must be at most {limits.RAW_OUTPUT} characters")
    return piped


def print_json(value: object, indent: int | None = 2) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    print(text if text.isascii() and "\x7f" not in text else text.translate(_ESCAPES))


def say(text: str) -> None:
    print(printable(text))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {one_line(warning)}", file=sys.stderr)


def report(args: Namespace, unit: KnowledgeUnit, headline: str) -> None:
    """The outcome of a write. Its notes go to stderr, so that stdout is as upstream's."""
    if args.format == "json":
        print_json(unit.to_dict())
    else:
        say(headline)
    sys.stdout.flush()
    for note in unit.notes:
        print(one_line(note), file=sys.stderr)
