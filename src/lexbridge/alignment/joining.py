"""From each language's alignment with a hub to one map for each language, all into one space."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

import torch
from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.self_learning import induce
from lexbridge.alignment.solvers import Maps, procrustes
from lexbridge.alignment.verdict import LEVELS

WORDS = 8000  # frequent words of each language that are paired up


def join(
    hub: str, spokes: Mapping[str, Maps], verdicts: Mapping[str, str], rows: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """`spokes` holds each other language's maps with the hub as target, and `rows` the frequent words."""
    maps = _on_hub_axes(hub, spokes, verdicts)
    return maps if len(spokes) < 2 else maps | _refitted(hub, maps, verdicts, rows)


def _on_hub_axes(hub: str, spokes: Mapping[str, Maps], verdicts: Mapping[str, str]) -> dict[str, Tensor]:
    """Turn each pair's space to the hub's own axes, which moves no cosine, and average the hub's maps."""
    soundest = max(verdicts.values(), key=LEVELS.index)
    maps, of_hub = {}, []
    for name, (source, target) in spokes.items():
        turn = procrustes(target, torch.eye(len(target), device=target.device))
        maps[name] = source @ turn
        if verdicts[name] == soundest:
            of_hub.append(target @ turn)
    return maps | {hub: torch.stack(of_hub).mean(0)}


def _refitted(
    hub: str, maps: Mapping[str, Tensor], verdicts: Mapping[str, str], rows: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """One round of self-learning between every two languages; each takes the mean of its new maps.

    Two languages that have only met the hub fit each other a few points worse than if aligned directly.
    Only the hub and the languages judged good get a say in another's map.
    """
    trusted = {hub} | {name for name, verdict in verdicts.items() if verdict == "good"}
    usable = [name for name in maps if verdicts.get(name) != "failed"]
    pairs = [pair for pair in combinations(usable, 2) if trusted.intersection(pair)]
    proposals: dict[str, list[Tensor]] = defaultdict(list)
    with progress.task("Joining the languages", len(pairs)) as advance:
        for a, b in pairs:
            current = Maps(maps[a], maps[b])
            fitted = induce(rows[a], rows[b], current, WORDS).vectors(rows[a], rows[b]).fit()
            turn = procrustes(torch.cat(fitted), torch.cat(current))
            for name, matrix, partner in ((a, fitted.source, b), (b, fitted.target, a)):
                if partner in trusted:
                    proposals[name].append(matrix @ turn)
            advance(1)
    return {name: torch.stack(matrices).mean(0) for name, matrices in proposals.items()}
