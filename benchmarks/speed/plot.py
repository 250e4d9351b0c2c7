"""Query time against the number of units."""

from pathlib import Path
from typing import TypeAlias

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from benchmarks.timing import Timing

Curves: TypeAlias = dict[str, dict[int, Timing]]  # by label, then by size


def plot(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (label, points), marker in zip(curves.items(), "so^", strict=True):
        sizes = sorted(points)
        medians = [points[size].median for size in sizes]
        (line,) = axes.loglog(sizes, medians, marker=marker, label=label)
        axes.fill_between(sizes, medians, [points[size].p95 for size in sizes], facecolor=line.get_color(), alpha=0.15)
    axes.set(title="One local query: median, shaded up to p95", xlabel="units in the store", ylabel="milliseconds")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", frameon=False)
    with rc_context({"svg.fonttype": "none"}):  # text stays text
        figure.savefig(path)
