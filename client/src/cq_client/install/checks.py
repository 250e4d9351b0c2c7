"""What `cq doctor` checks. Every finding that is not "ok" says how to fix it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from cq_client import Client
from cq_client.core.errors import CqError
from cq_client.home import SETTINGS_FILE
from cq_client.install import obstacles
from cq_client.install.hosts import Host, all_hosts
from cq_client.install.installer import Plan, has_cq, is_on_machine
from cq_client.install.launcher import Launcher
from cq_client.project import is_switched_off
from cq_client.store.database import Store
from cq_client.store.reading import STORE_FILE

_TRY_AGAIN = "check the address, the network and the server, then run `cq sync`"


class Finding(NamedTuple):
    level: Literal["ok", "note", "fault"]
    subject: str
    message: str


def check_store(client: Client) -> Finding:
    path = Path(client.settings.home, STORE_FILE)
    try:
        with closing(Store(client.settings.home)) as store:
            verdict = store.value("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
        status = client.status()
    except (OSError, sqlite3.OperationalError) as error:
        return Finding("fault", "store", f"{path} cannot be used ({error}). Check its permissions, or set CQ_HOME.")
    except sqlite3.DatabaseError:
        advice = "Save what can be read with `cq export`, move the file away, then run `cq import` and `cq sync`."
        return Finding("fault", "store", f"{path} is damaged. {advice}")
    return Finding("ok", "store", f"{status['total_count']} unit(s) in {path}")


def check_servers(client: Client) -> Iterator[Finding]:
    """By a real sync, which tries the address, the key and the protocol version at once."""
    home, team = client.settings.home, client.settings.team
    reports = client.sync(patience=0).servers
    status = client.status()
    for report, known in zip(reports, status["servers"], strict=True):
        if report.problem:
            # A problem whose cure is known names it after a semicolon.
            problem = report.problem if ";" in report.problem else f"{report.problem}; {_TRY_AGAIN}"
            yield Finding("fault", "server", f"{report.url}: {problem}")
        else:
            user = f" as {known['user']}" if known["user"] else ""
            yield Finding("ok", "server", f"in sync with {report.url}{user}")
            if report.pending:
                yield Finding("note", "outbox", f"{report.pending} change(s) wait: {report.why_pending}")
    yield from (Finding("note", "store", warning) for warning in status["warnings"] if "is behind" not in warning)
    if not team:
        yield Finding("note", "server", "No team server is set, so units stay here. To connect, run `cq login URL`.")
    elif not team.key:
        yield Finding("fault", "key", f"There is none for {team.url}. Run `cq login {team.url}`.")
    if advice := obstacles.server_only_in_shell():
        yield Finding("note", "key", advice)
    keys = Path(home, SETTINGS_FILE)
    if os.name == "posix" and keys.exists() and keys.stat().st_mode & 0o077:
        yield Finding("fault", "key", f"Other users may read or change {keys}. Run `chmod 600` on it.")


def check_hosts() -> Iterator[Finding]:
    for host in all_hosts(Launcher.current()):
        if has_cq(host):
            yield _check_host(host)
        elif is_on_machine(host):
            yield Finding("note", host.name, f"Found, but not set up by this client. Run `cq install {host.name}`.")
    if is_switched_off(os.getcwd()):
        yield Finding("note", "project", "cq is off here. Unset CQ_DISABLED, or delete the `.cq-disabled` file.")


def _check_host(host: Host) -> Finding:
    repair = f"run `cq install {host.name}`."
    try:
        outdated = [change.path for change in Plan.to_install(host).changes() if change.path.suffix != ".bak"]
    except CqError as error:
        return Finding("fault", host.name, f"{error}. Correct that, then {repair}")
    if outdated:
        only_prose = all(path.suffix in (".md", ".mdc") for path in outdated)
        message = f"Not as this client would write it: {', '.join(map(str, outdated))}. To update, {repair}"
        return Finding("note" if only_prose else "fault", host.name, message)
    obstacle = host.obstacle()
    return Finding("fault", host.name, obstacle) if obstacle else Finding("ok", host.name, "set up")
