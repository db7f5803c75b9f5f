"""Charts of an alignment's history."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from lexbridge.reports.charts import Chart, Point, line_chart

_BY_EPOCH = {
    "criterion": "Unsupervised criterion",
    "p_at_1": "P@1 on the monitored dictionary",
    "discriminator_loss": "Discriminator loss",
    "mapping_loss": "Mapping loss",
    "rate": "Learning rate",
}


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
