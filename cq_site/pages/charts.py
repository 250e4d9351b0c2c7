"""The geometry of a bar chart, which `pages/chart.html` draws as SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

HEIGHT, LEFT, TOP, BOTTOM = 140, 44, 10, 22
_WIDEST_BAR = 36


def bar_chart(
    title: str, bars: Mapping[str, Sequence[float]], top: float | None = None, span: int = 440
) -> dict[str, Any]:
    """A bar for each label. A second value is drawn over the first, as its part. `span` is the width in pixels."""
    top = top or _round_up(max((value for values in bars.values() for value in values), default=0))
    floor, step = HEIGHT - BOTTOM, (span - LEFT) / max(len(bars), 1)
    width, labels = min(step * 0.75, _WIDEST_BAR), list(bars)
    scale = (floor - TOP) / top
    return {
        "title": title,
        "width": span,
        "height": HEIGHT,
        "left": LEFT,
        "single": all(len(values) == 1 for values in bars.values()),
        "rows": [(label, " / ".join(f"{value:,g}" for value in values)) for label, values in bars.items()],
        "grid": [{"y": round(floor - value * scale, 1), "label": f"{value:,g}"} for value in (0, top / 2, top)],
        "bars": [
            {
                "series": series + 1,
                "x": round(LEFT + (position + 0.5) * step - width / 2, 1),
                "y": round(floor - value * scale, 1),
                "width": round(width, 1),
                "height": round(value * scale, 1),
                "title": f"{label}: {value:,g}",
            }
            for position, (label, values) in enumerate(bars.items())
            for series, value in enumerate(values)
        ],
        "ticks": [
            {"x": round(min(LEFT + (position + 0.5) * step, span - 24), 1), "label": labels[position]}
            for position in range(len(labels) - 1, -1, -max(1, math.ceil(len(labels) * 85 / span)))
        ],
    }


def _round_up(value: float) -> float:
    """The next 2, 4, 6, 8 or 10 times a power of ten, so that the middle line is a whole number too."""
    unit = 2 * 10 ** max(0, math.floor(math.log10(max(value, 1))))
    return float(max(1, math.ceil(value / unit)) * unit)
