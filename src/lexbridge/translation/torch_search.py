"""The search that runs any of the networks in torch."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from lexbridge import runtime
from lexbridge.options import ComputeOptions
from lexbridge.text.ragged import Ragged
from lexbridge.translation import networks
from lexbridge.translation.beam import Hypothesis, beam_search
from lexbridge.translation.model import Model, Way
from lexbridge.translation.networks.base import Network
from lexbridge.translation.tokens import END, PAD


class _NetworkDecoder:
    """The choices are the tokens that the target language can write."""

    def __init__(self, network: Network, way: Way, sources: Sequence[list[int]]) -> None:
        device = network.output_table.device
        padded = runtime.tensor(Ragged.of([[*source, END] for source in sources]).padded(PAD), device)
        self._network, self._state = network, network.encode(padded)
        self._first = torch.full_like(padded[:, 0], way.start)
        self._tokens = torch.tensor(way.target.writable, device=device)
        self._table = network.output_table.index_select(0, self._tokens)
        self.reorder = self._state.reorder

    def scores(self, previous: Tensor | None) -> Tensor:
        tokens = self._first if previous is None else self._tokens[previous]
        logits = self._network.step(self._state, tokens) @ self._table.T
        if previous is None:
            logits[:, 0] = -math.inf  # no sentence translates to nothing
        return logits.log_softmax(1, dtype=torch.float32)


def search(network: Network, way: Way, sources: Sequence[list[int]], width: int) -> list[list[Hypothesis]]:
    limits = torch.tensor([way.limit(len(source)) for source in sources], device=network.output_table.device)
    found, tokens = beam_search(_NetworkDecoder(network, way, sources), limits, width), way.target.writable
    return [[(score, [tokens[choice] for choice in choices]) for score, choices in each] for each in found]


class TorchSearch:
    workers, batch_tokens = 1, 16384

    def __init__(self, model: Model, way: Way, options: ComputeOptions) -> None:
        self._way, self._options = way, options
        with runtime.computing(options) as device:
            self._network = networks.restored(model).to(device)

    def __call__(self, batches: Sequence[list[list[int]]], width: int, n: int) -> list[list[Hypothesis]]:
        with runtime.computing(self._options):
            return [
                found[:n] for batch in batches for found in search(self._network, self._way, batch, width)
            ]
