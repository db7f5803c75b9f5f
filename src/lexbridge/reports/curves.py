"""Charts of a result's history."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lexbridge.reports.charts import Chart, Point, line_chart

_BY_EPOCH = {
    "criterion": "Unsupervised criterion",
    "p_at_1": "P@1 on the monitored dictionary",
    "discriminator_loss": "Discriminator loss",
    "mapping_loss": "Mapping loss",
    "rate": "Learning rate",
}


def training_curves(
    history: Sequence[Mapping[str, float]], charts: Mapping[str, Mapping[str, str]]
) -> Iterator[Chart]:
    """`charts` names, under each title, the figures to draw. Those that were never measured are left out."""
    for title, names in charts.items():
        lines = {
            name: [(row["step"], row[key]) for row in history if key in row] for key, name in names.items()
        }
        if drawn := {name: points for name, points in lines.items() if points}:
            yield line_chart(title, "update", drawn)


def curves(history: Mapping[str, Any]) -> Iterator[Chart]:
    if objectives := history.get("self_learning"):
        yield line_chart("Self-learning objective", "round", {"objective": list(enumerate(objectives, 1))})
    for key, title in _BY_EPOCH.items():
        restarts: dict[str, list[Point]] = {}
        for epoch in history.get("adversarial", ()):
            if key in epoch:
                restarts.setdefault(f"restart {epoch['restart']}", []).append((epoch["epoch"], epoch[key]))
        if restarts:
            yield line_chart(title, "epoch", restarts)
