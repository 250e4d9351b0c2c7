"""Bar charts with intervals, laid out for an SVG template."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from sandbox.estimates import Estimate

_LEFT, _WIDTH, _BAR, _GAP = 150, 270, 14, 8

Row = TypeVar("Row")
Series = TypeVar("Series")


def bars(
    title: str,
    rows: Mapping[str, Row],
    series: Mapping[str, Series],
    figure: Callable[[Row, Series], Estimate | None],
    form: str = ".1%",
) -> dict[str, Any]:
    """A group of bars for each row, with one bar for each series. The keys are the labels."""
    table = {label: [figure(row, one) for one in series.values()] for label, row in rows.items()}
    ends = [0.0, *(end for group in table.values() for one in group if one for end in (one["low"], one["high"]))]
    least, span = min(ends), max(ends) - min(ends) or 1.0

    def place(value: float) -> float:
        return round(_LEFT + _WIDTH * (value - least) / span, 1)

    def bar(estimate: Estimate | None, y: int) -> dict[str, Any]:
        if estimate is None:
            return {"y": y, "x": place(0), "width": 0, "text": "n/a", "text_x": place(0)}
        start, end = sorted([place(0), place(estimate["value"])])
        low, high = place(estimate["low"]), place(estimate["high"])
        text = f"{estimate['value']:{form}}"
        return {"y": y, "x": start, "width": round(end - start, 1), "low": low, "high": high} | {
            "text": text,
            "text_x": max(end, high),
        }

    step = _BAR * len(series) + _GAP
    groups = [
        {
            "label": label,
            "y": n * step + _BAR * len(series) // 2,
            "bars": [bar(estimate, n * step + k * _BAR) for k, estimate in enumerate(group)],
        }
        for n, (label, group) in enumerate(table.items())
    ]
    return {"title": title, "series": list(series), "groups": groups, "height": step * len(rows), "axis": place(0)}
