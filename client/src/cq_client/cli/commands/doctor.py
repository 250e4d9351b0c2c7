import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from cq_client import Client
from cq_client.cli import common
from cq_client.core.errors import CqError
from cq_client.core.render import one_line
from cq_client.install.checks import Finding, check_hosts, check_servers, check_store

_SERVER_SECONDS = 10


def add_arguments(parser: ArgumentParser) -> None:
    common.add_format(parser)


def run(args: Namespace) -> int:
    findings = []
    for subject, checks in (("store", _check_client(args)), ("agents", check_hosts())):
        try:
            for finding in checks:
                findings.append(finding)
        except CqError as error:
            findings.append(Finding("fault", subject, str(error)))
    if args.format == "json":
        common.print_json([finding._asdict() for finding in findings])
    else:
        for level, subject, message in findings:
            print(f"{level:<6}{subject:<10}{one_line(message, 2000)}")
    return int(any(finding.level == "fault" for finding in findings))


def _check_client(args: Namespace) -> Iterator[Finding]:
    timeout = args.timeout or os.environ.get("CQ_TIMEOUT") or _SERVER_SECONDS
    with Client(args.addr, api_key=args.api_key, timeout=timeout) as client:
        yield (store := check_store(client))
        if store.level == "ok":
            yield from check_servers(client)
