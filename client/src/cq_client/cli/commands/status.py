from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Any

from cq_client.cli import common
from cq_client.core.render import one_line

_DOMAINS = 12


def add_arguments(parser: ArgumentParser) -> None:
    common.add_format(parser)


def run(args: Namespace) -> None:
    with common.open_client(args, offer_import=False) as client:
        status = client.status()
    if args.format == "json":
        common.print_json(status)
    else:
        common.say("\n".join(_lines(status)))


def _lines(status: dict[str, Any]) -> Iterator[str]:
    yield f"Units       {status['total_count']} ({_counts(status['tier_counts'])})"
    if status["total_count"]:
        yield f"Confidence  {_counts(status['confidence_distribution'])}"
        yield f"Domains     {_counts(dict(islice(status['domain_counts'].items(), _DOMAINS)))}"
    yield f"Tips        {status['tips']['shown']} shown, {status['tips']['confirmed']} confirmed"
    for server in status["servers"]:
        who = f"as {server['user']} in {server['space']}" if server["user"] else ""
        when = f"synced {server['synced_at'][:16].replace('T', ' ')} UTC" if server["synced_at"] else "never synced"
        yield server["role"].capitalize().ljust(12) + one_line(f"{server['url']} {who}") + f", {when}"
    if not status["servers"]:
        yield "Team        no server; connect with `cq login URL`"
    if status["pending"]:
        yield f"Outbox      {status['pending']} change(s) not sent yet"
    if status["proposals"]:
        yield f"Proposals   {_counts(status['proposal_counts'])}"
    for sent in status["proposals"]:
        yield f"  {sent['id']}  {sent['fate']} ({sent['to']})  {one_line(sent['summary'], 60)}"
        if sent["reason"]:
            yield f"    {sent['reason']}"
    for refused in status["refused"]:
        yield f"Refused     {refused['kind']} {refused['id']}: {refused['reason']}"
    for warning in status["warnings"]:
        yield f"warning: {warning}"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{one_line(name)}: {count}" for name, count in counts.items())
