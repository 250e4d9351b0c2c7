"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`, imported only when used."""

import argparse
import gc
import io
import os
import sqlite3
import sys
from importlib import import_module
from typing import NoReturn

from cq_client.core import VERSION
from cq_client.core.errors import CqError
from cq_client.core.render import printable

COMMANDS = {
    "query": "find units by error output, a question or tags",
    "propose": "store a fix, and send it to the team",
    "confirm": "record that a unit's advice worked",
    "flag": "report a unit that is wrong, outdated or harmful",
    "status": "show what is stored, and what became of proposals",
    "show": "print one unit whole, with its history",
    "edit": "change a unit",
    "withdraw": "take a unit out of use",
    "supersede": "replace a unit by another",
    "share": "send local units to the team",
    "nominate": "offer a unit to a public commons",
    "sync": "send the outbox, and update the cache",
    "drain": "the same as sync",
    "follow": "read a commons hosted elsewhere",
    "unfollow": "forget a server and its cache",
    "import": "add units from JSON Lines or an upstream local.db",
    "export": "print units as JSON Lines",
    "mcp": "serve the MCP tools over stdio",
    "reflect": "find solved failures in agent transcripts",
    "install": "set cq up in coding agents",
    "uninstall": "take cq out of coding agents",
    "doctor": "check the store, the server and each agent",
    "prompt": "print the skill or a command's prompt",
    "login": "connect to a team's server",
    "logout": "revoke this machine's credentials",
    "sign": "sign proposals with an OpenPGP key",
    "verify": "check a unit's signature",
    "hook": "answer an event, as coding agents have it do",
}
_MODULES = {"drain": "sync", "import": "import_"}  # where the name differs
_GLOBAL_OPTIONS = {
    "--addr": ("URL", "the team's server (CQ_ADDR)"),
    "--api-key": ("KEY", "its API key (CQ_API_KEY)"),
    "--timeout": ("TIME", "how long to wait for a server, such as 5s (CQ_TIMEOUT)"),
    "--home": ("DIR", "where cq keeps its state (CQ_HOME)"),
    "--db-path": ("FILE", "where to find upstream's local.db (CQ_LOCAL_DB_PATH)"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CqError(f"{message}\nSee `{self.prog} --help`.")


def main(argv: list[str]) -> int:
    gc.set_threshold(50_000)  # units hold no cycles, and the usual 700 spends a tenth of a large import or sync
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):  # whatever the console's code page
            stream.reconfigure(encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors=errors)
    try:
        status = _run(argv)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (CqError, OSError, sqlite3.Error) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _run(argv: list[str]) -> int:
    listing = "\n".join(f"  {name:<11}{purpose}" for name, purpose in COMMANDS.items())
    top = _parser("cq", "Shared memory for coding agents.", epilog=f"commands:\n{listing}")
    top.add_argument("--version", action="version", version=f"cq {VERSION}")
    top.add_argument("command", metavar="COMMAND", nargs=argparse.REMAINDER, help="one of those below")
    args = top.parse_args(argv)
    if args.command in ([], ["help"]):
        top.print_help()
        return 0
    args.command, *rest = [args.command[1], "--help"] if args.command[0] == "help" else args.command
    if args.command == "hook":  # `__main__` takes it otherwise
        top.error("options go after `hook HOST`")
    if not (purpose := COMMANDS.get(args.command)):
        hint = ": use `cq login` and `cq logout`" if args.command == "auth" else ""  # upstream's
        top.error(f"there is no command {args.command!r}{hint}")
    command = import_module(f"cq_client.cli.commands.{_MODULES.get(args.command, args.command)}")
    parser = _parser(f"cq {args.command}", f"{purpose[0].upper()}{purpose[1:]}.")
    command.add_arguments(parser)
    parser.parse_args(rest, args)
    if args.home:
        os.environ["CQ_HOME"] = args.home
    if args.db_path:
        os.environ["CQ_LOCAL_DB_PATH"] = args.db_path
    return command.run(args) or 0


def _parser(name: str, description: str, epilog: str | None = None) -> argparse.ArgumentParser:
    """Global options may stand before or after the command, and a command may give one a meaning of its own."""
    parser = _Parser(
        name,
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        conflict_handler="resolve",
    )
    group = parser.add_argument_group("global options")
    for option, (metavar, purpose) in _GLOBAL_OPTIONS.items():
        group.add_argument(option, metavar=metavar, help=purpose)
    return parser
