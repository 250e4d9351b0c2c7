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

_OWN = "cq_client.cli.commands"
COMMANDS = {
    "query": (f"{_OWN}.query", "find units by error output, a question or tags"),
    "propose": (f"{_OWN}.propose", "store a fix, and send it to the team"),
    "confirm": (f"{_OWN}.confirm", "record that a unit's advice worked"),
    "flag": (f"{_OWN}.flag", "report a unit that is wrong, outdated or harmful"),
    "status": (f"{_OWN}.status", "show what is stored, and what became of proposals"),
    "show": (f"{_OWN}.show", "print one unit whole, with its history"),
    "edit": (f"{_OWN}.edit", "change a unit"),
    "withdraw": (f"{_OWN}.withdraw", "take a unit out of use"),
    "supersede": (f"{_OWN}.supersede", "replace a unit by another"),
    "share": (f"{_OWN}.share", "send local units to the team"),
    "nominate": (f"{_OWN}.nominate", "offer a unit to a public commons"),
    "sync": (f"{_OWN}.sync", "send the outbox, and update the cache"),
    "drain": (f"{_OWN}.sync", "the same as sync"),
    "follow": (f"{_OWN}.follow", "read a commons hosted elsewhere"),
    "unfollow": (f"{_OWN}.unfollow", "forget a server and its cache"),
    "import": (f"{_OWN}.import_", "add units from JSON Lines or an upstream local.db"),
    "export": (f"{_OWN}.export", "print units as JSON Lines"),
    "mcp": (f"{_OWN}.mcp", "serve the MCP tools over stdio"),
    "reflect": ("cq_client.reflect.command", "find solved failures in agent transcripts"),
    "install": ("cq_client.install.commands.install", "set cq up in coding agents"),
    "uninstall": ("cq_client.install.commands.uninstall", "take cq out of coding agents"),
    "doctor": ("cq_client.install.commands.doctor", "check the store, the server and each agent"),
    "prompt": ("cq_client.install.commands.prompt", "print the skill or a command's prompt"),
    "login": ("cq_client.identity.commands.login", "connect to a team's server"),
    "logout": ("cq_client.identity.commands.logout", "revoke this machine's credentials"),
    "sign": ("cq_client.identity.commands.sign", "sign proposals with an OpenPGP key"),
    "verify": ("cq_client.identity.commands.verify", "check a unit's signature"),
}
_HOOK = "  hook       answer an event of a coding agent, which runs this by itself"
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
    listing = "\n".join(f"  {name:<11}{purpose}" for name, (_, purpose) in COMMANDS.items())
    top = _parser("cq", "Shared memory for coding agents.", epilog=f"commands:\n{listing}\n{_HOOK}")
    top.add_argument("--version", action="version", version=f"cq {VERSION}")
    top.add_argument("command", metavar="COMMAND", nargs=argparse.REMAINDER, help="one of those below")
    args = top.parse_args(argv)
    if not args.command:
        top.print_help()
        return 0
    args.command, *rest = args.command
    if args.command not in COMMANDS:
        top.error(f"there is no command {args.command!r}")
    module_name, purpose = COMMANDS[args.command]
    command = import_module(module_name)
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
