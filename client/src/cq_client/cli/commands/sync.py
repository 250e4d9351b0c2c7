import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import closing

from cq_client.api import Client
from cq_client.cli import common
from cq_client.core.errors import CqError
from cq_client.settings import NO_SERVER
from cq_client.store import outbox
from cq_client.store.database import Store
from cq_client.sync.report import ServerReport


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only count what waits in the outbox")
    parser.add_argument("--background", action="store_true", help=SUPPRESS)
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args, offer_import=not args.background) as client:
        if args.background:
            client.sync(wait_for_turn=False)
        elif args.dry_run:
            with closing(Store(client.settings.home)) as store:
                pending = outbox.count_pending(store)
            _print(args, {"dry_run": True, "pending": pending}, f"{pending} change(s) wait in the outbox.")
        else:
            sync_and_report(args, client)


def sync_and_report(args: Namespace, client: Client) -> None:
    report = client.sync(may_prompt=True, progress=_Progress().show)
    warnings = report.warnings if client.settings.servers else [NO_SERVER]
    common.warn(warnings)
    counts = {"pushed": report.pushed, "received": report.received, "pending": report.pending}
    summary = f"Sent {report.pushed} change(s), received {report.received}."
    if report.ok or args.format == "json":
        _print(args, counts | {"warnings": report.problems + warnings}, summary)
    if not report.ok:
        waiting = [f"{report.pending} change(s) wait in the outbox."] if report.pending else []
        raise CqError("\n".join(report.problems + waiting))


def _print(args: Namespace, data: object, text: str) -> None:
    if args.format == "json":
        common.print_json(data)
    else:
        common.say(text)


class _Progress:
    """A line on stderr every second or so, and before each wait."""

    def __init__(self) -> None:
        self._shown_at = 0.0

    def show(self, report: ServerReport) -> None:
        if report.retry_after:
            print(f"{report.url} limits the rate: resuming in {report.retry_after} s", file=sys.stderr)
        elif (report.remaining or report.pushed >= 100) and time.monotonic() - self._shown_at > 1:
            self._shown_at = time.monotonic()
            total = report.received + report.remaining
            print(f"{report.url}: sent {report.pushed}, received {report.received} of about {total}", file=sys.stderr)
