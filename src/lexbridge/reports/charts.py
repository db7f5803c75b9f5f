"""The geometry of line charts, which the `chart` macro draws."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Point = tuple[float, float]

# Small enough for a phone at full size, so that the text is never scaled down.
_WIDTH, _HEIGHT = 340, 210
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 326, 10, 170
_STEPS = 5


class Chart(NamedTuple):
    title: str
    x_label: str
    lines: dict[str, list[Point]]  # in the picture's coordinates
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    summary: str  # stands in for the picture, for a screen reader
    size: tuple[int, int] = (_WIDTH, _HEIGHT)


def ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """Two or more round, evenly spaced values that span the range."""
    rough = max(max(high - low, abs(high) / 1000) / _STEPS, least_step) or 1
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [number * step for number in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _placed(value: float, axis: list[float], start: float, end: float) -> float:
    return round(start + (end - start) * (value - axis[0]) / (axis[-1] - axis[0]), 1)


def line_chart(title: str, x_label: str, series: Mapping[str, Sequence[Point]]) -> Chart:
    """Named, non-empty series over an axis of whole numbers, such as rounds or epochs."""
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    across, up = ticks(min(xs), max(xs), least_step=1), ticks(min(ys), max(ys))
    return Chart(
        title,
        x_label,
        lines={
            name: [(_placed(x, across, _LEFT, _RIGHT), _placed(y, up, _BOTTOM, _TOP)) for x, y in points]
            for name, points in series.items()
        },
        x_ticks=[(_placed(x, across, _LEFT, _RIGHT), f"{x:,.0f}") for x in across],
        y_ticks=[(_placed(y, up, _BOTTOM, _TOP), f"{y:.5g}") for y in up],
        summary="; ".join(
            f"{name} goes from {points[0][1]:.4g} to {points[-1][1]:.4g}" for name, points in series.items()
        ),
    )
