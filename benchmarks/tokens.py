"""Characters that an agent reads: our five-result MCP reply against upstream's JSON for the same units."""

import argparse
import json
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks import corpus
from cq_client import Client
from cq_client.backend import LocalBackend
from cq_client.core import tools
from cq_client.core.search.query import Query
from cq_client.core.types import Unit
from cq_client.core.upstream import to_upstream

RESULTS = 5
UPSTREAM_DEFINITIONS = 4840


def upstream_reply(units: list[Unit]) -> str:
    """Compact, as upstream's MCP server prints it, and without the errors that only our units carry."""
    unset = ("extensions", "superseded_by")
    shaped = [{name: value for name, value in to_upstream(unit).items() if name not in unset} for unit in units]
    return json.dumps(shaped, ensure_ascii=False, separators=(",", ":"))


def measure(source: Path, home: Path) -> str:
    """Asks for each unit's own domains, and keeps the replies that have five results."""
    sizes = []
    with Client("", home=home) as client, closing(LocalBackend(client.settings, str(home))) as backend:
        client.import_file(source)
        for domains in sorted({tuple(unit.domains) for unit in client.export()}):
            found = [match.unit for match in backend.search(Query(domains=domains)).matches]
            if len(found) == RESULTS:
                sizes.append((len(tools.call(backend, "query", {"domains": domains}).text), len(upstream_reply(found))))
    if not sizes:
        return f"| {source} | no query has five results | | | | |"
    ours, theirs = (statistics.mean(side) for side in zip(*sizes, strict=True))
    ratios = [mine / peer for mine, peer in sizes]
    within = f"{sum(ratio <= 0.5 for ratio in ratios)} of {len(ratios)}"
    return f"| {source} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} | {max(ratios):.2f} | {within} |"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark tokens", description=__doc__)
    parser.add_argument("units", type=Path, nargs="*", help="JSON Lines files; default: 1,000 generated units")
    options = parser.parse_args(argv)
    print("| units | cq, mean | upstream, mean | ratio | worst reply | at most half |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for number, source in enumerate(options.units or [corpus.corpus_file(Path(scratch), 1000)]):
            print(measure(source, Path(scratch) / str(number)))
    print(
        f"\nTool definitions: {len(json.dumps(tools.definitions())):,} characters; upstream's: {UPSTREAM_DEFINITIONS:,}"
    )
