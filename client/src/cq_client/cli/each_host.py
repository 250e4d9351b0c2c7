"""What `install` and `uninstall` share: their arguments, and carrying out a plan for each host."""

import argparse
import sys
from collections.abc import Callable

from cq_client.install.changes import UneditableFileError
from cq_client.install.hosts import Host
from cq_client.install.installer import Plan


def add_host_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    names = "claude, codex, copilot, cursor, gemini, opencode, pi or windsurf"
    parser.add_argument("hosts", nargs="*", metavar="HOST", help=f"{names} (default: {default})")
    parser.add_argument("--target", action="append", default=[], metavar="HOST", help="the same as HOST; repeatable")
    parser.add_argument("--dry-run", action="store_true", help="show the change and write nothing")


def carry_out(hosts: list[Host], plan_for: Callable[[Host], Plan], dry_run: bool) -> dict[str, bool]:
    """For each host that had no fault, whether it changed. A fault in one does not stop the others."""
    changed = {}
    for host in hosts:
        try:
            plan = plan_for(host)
            if not dry_run:
                plan.commit()
        except UneditableFileError as error:
            print(f"Error: {error}\nNothing was changed for {host.name}.", file=sys.stderr)
            continue
        changed[host.name] = bool(plan.changes()) and not dry_run
        _report(host, plan, dry_run)
    return changed


def _report(host: Host, plan: Plan, dry_run: bool) -> None:
    print(f"{host.name}:" if plan.changes() else f"{host.name}: nothing to change")
    for change in plan.changes():
        print(f"  would {change.verb} {change.path}" if dry_run else f"  {change.verb}d {change.path}")
        is_whole_text = change.verb != "update" and change.path.suffix in (".md", ".js")
        if dry_run and not is_whole_text:
            for line in change.diff():
                print(f"    {line}")
