"""Which source tokens a network looks at as it writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch

from lexbridge.translation import networks
from lexbridge.translation.neural import NeuralEngine
from lexbridge.translation.tokens import END
from lexbridge.translation.torch_search import search


class AttentionMap(NamedTuple):
    source: list[str]
    target: list[str]
    weights: list[list[float]]  # a row for each target token; in a Transformer, the last layer's mean


@torch.no_grad()
def attention_maps(engine: NeuralEngine, sentences: Sequence[str]) -> list[AttentionMap]:
    network, way, maps = networks.restored(engine.model), engine.way, []
    for source in engine.encode(sentences):
        target = search(network, way, [source], engine.model.beam)[0][0][1]
        state, weights = network.encode(torch.tensor([[*source, END]])), []
        for previous in [way.start, *target]:
            network.step(state, torch.tensor([previous]))
            assert state.attention is not None
            weights.append(state.attention[0].tolist())
        read = [way.source.vocabulary.shown(token) for token in [*source, END]]
        maps.append(
            AttentionMap(read, [way.target.vocabulary.shown(token) for token in [*target, END]], weights)
        )
    return maps
