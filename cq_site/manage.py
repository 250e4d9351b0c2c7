"""The `cq-server` command: Django's, on a database that is brought up to date first."""

import os
import signal
import sys
import tempfile

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from cq_client.core import VERSION
from cq_client.core.errors import CqError

_OUR_APPS = ("accounts", "knowledge", "review", "cq_site", "sandbox")
_ON_SCRATCH_DATA = ("demo", "sandbox")
_NEED_NO_DATABASE = ("screen",)


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("version", "--version"):
        print(VERSION)
    elif command in _ON_SCRATCH_DATA:
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that the folder is removed
        with tempfile.TemporaryDirectory(prefix=f"cq-{command}-", ignore_cleanup_errors=True) as folder:
            _leave_deployment(folder)
            _run(command)
    else:
        _run(command)


def _leave_deployment(folder: str) -> None:
    """Nothing that is played on scratch data may reach the operator's database, broker, mail or webhook."""
    for name in list(os.environ):
        if name.startswith("CQ_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ["CQ_DATA_DIR"] = folder


def _run(command: str) -> None:
    django.setup()
    ours = {name: app for name, app in sorted(get_commands().items()) if app in _OUR_APPS}
    if command in ("help", "--help", "-h") and len(sys.argv) <= 2:
        _print_help(ours)
        return
    try:
        if command in ours and command not in _NEED_NO_DATABASE and not {"-h", "--help"} & set(sys.argv):
            from cq_site.migrating import migrate

            migrate()
        if command in ours:
            runner = load_command_class(ours[command], command)
            runner.requires_system_checks = []  # they import every view, which doubles the start; the lint runs them
            runner.run_from_argv(["cq-server", *sys.argv[1:]])
        else:
            execute_from_command_line(["cq-server", *sys.argv[1:]])
        sys.stdout.flush()
    except (CqError, UnicodeError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would try to write the rest
        sys.exit(0 if isinstance(error, BrokenPipeError) else f"Error: {error}")  # `head` has had enough
    except OperationalError as error:
        sys.exit(f"Error: the database (DATABASE_URL, or the file in CQ_DATA_DIR) failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _print_help(commands: dict[str, str]) -> None:
    print("usage: cq-server COMMAND [--help]\n")
    for name, app in commands.items():
        print(f"  {name:<14}{load_command_class(app, name).help}")
    print("\nDjango's own commands work too: cq-server help --commands")
