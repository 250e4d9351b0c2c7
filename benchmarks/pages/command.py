"""How long every route, remote tool, page and server command takes as a space grows."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.pages.calls import ROUNDS, agent_calls, browser_calls
from benchmarks.pages.site import Site, Times
from benchmarks.timing import figure, interleave


def _print_table(times: Times, sizes: list[int], each: bool) -> None:
    print(f"| ms | {'each' if each else 'slowest'} | {' | '.join(f'{size:,} units' for size in sizes)} |")
    print("|---|---|" + "--:|" * len(sizes))
    for group in dict.fromkeys(group for group, _ in times):
        members = sorted((key for key in times if key[0] == group), key=lambda key: -times[key][-1])
        for key in members if each else members[:1]:
            name = key[1] if each else f"{key[1]}, of {len(members)}" if len(members) > 1 else ""
            print(f"| {group} | {name} | {' | '.join(map(figure, times[key]))} |")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="benchmark pages", description=__doc__)
    parser.add_argument(
        "--sizes", nargs="+", type=int, default=[1_000, 100_000], metavar="N", help="each 1,000 or more"
    )
    parser.add_argument("--each", action="store_true", help="print every call, not only the slowest of each kind")
    parser.add_argument("--work", type=Path, default=Path(".benchmarks"), help="folder for the cached corpora")
    options = parser.parse_args(argv)
    if min(options.sizes) < 1000:
        parser.error("--sizes: the calls use up units, so each size must be at least 1,000")
    options.work.mkdir(parents=True, exist_ok=True)
    times: Times = {}
    with tempfile.TemporaryDirectory(dir=options.work) as scratch, ExitStack() as stack:
        sites = [Site(Path(scratch, str(place)), options.work, size, times) for place, size in enumerate(options.sizes)]
        for site in sites:
            site.run_small_commands()
            site.start(stack)
        for calls_for in (agent_calls, browser_calls):
            by_size = [calls_for(site) for site in sites]
            for group, calls in by_size[0].items():
                for name in calls:
                    turns = {str(place): groups[group][name] for place, groups in enumerate(by_size)}
                    times[group, name] = [timing.median for timing in interleave(turns, ROUNDS).values()]
    _print_table(times, options.sizes, options.each)
