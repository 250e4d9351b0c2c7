from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.core.errors import InvalidInputError
from cq_client.sync.report import SyncReport


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("unit_ids", metavar="ID", nargs="*")
    parser.add_argument("--all", action="store_true", help="every local unit that was never sent")
    common.add_format(parser)


def run(args: Namespace) -> None:
    if bool(args.unit_ids) == args.all:
        raise InvalidInputError("unit_id", "give either ids or --all")
    with common.open_client(args) as client:
        shared, sent = client.share(None if args.all else args.unit_ids)
    report = SyncReport([sent])
    common.warn([*(f"{unit_id} {why}" for unit_id, why in shared.skipped.items()), *report.problems, *report.warnings])
    if args.format == "json":
        common.print_json({"shared": shared.queued, "skipped": shared.skipped, "pending": report.pending})
    else:
        waiting = f" {report.pending} change(s) wait in the outbox." if report.pending else ""
        common.say(f"Shared {len(shared.queued)} unit(s) with {sent.url}.{waiting}")
