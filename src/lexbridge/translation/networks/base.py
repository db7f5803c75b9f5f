"""What the search and the trainer need from a network."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lexbridge.translation.networks.dropout import Dropout
from lexbridge.translation.tokens import PAD

HIDDEN = -1e9  # added to a score that must get no weight; unlike infinity, it makes no NaN of a row


class Grid(NamedTuple):
    """Rows of tokens. A row holds one sentence, or for a Transformer several."""

    tokens: Tensor  # (rows, length)
    owners: Tensor  # the sentence of each token, and -1 for padding
    places: Tensor  # in its sentence

    @classmethod
    def of(cls, tokens: Tensor) -> Grid:
        places = torch.arange(tokens.shape[1], device=tokens.device).expand_as(tokens)
        return cls(tokens, -(tokens == PAD).long(), places)


@dataclass
class State:
    """What the decoder remembers. Every tensor has a row for each hypothesis."""

    tensors: dict[str, Tensor] = field(default_factory=dict)
    length: int = 0
    attention: Tensor | None = None  # (hypotheses, source tokens), at the last step

    def reorder(self, rows: Tensor) -> None:
        self.tensors = {name: tensor.index_select(0, rows) for name, tensor in self.tensors.items()}


class Network(nn.Module, ABC):
    """Outputs are scored against `output_table`, which is also the target's embeddings."""

    low_precision = False  # whether bfloat16 makes its layers faster
    target_table: nn.Parameter

    @property
    def output_table(self) -> Tensor:
        return self.target_table

    @abstractmethod
    def forward(self, source: Grid, previous: Grid, drop: Dropout) -> Tensor:
        """The output after each of the `previous` tokens, all at once: (rows, length, columns)."""

    @abstractmethod
    def encode(self, source: Tensor) -> State:
        """Read sentences, one to a padded row."""

    @abstractmethod
    def step(self, state: State, previous: Tensor) -> Tensor:
        """The output after one more token of each hypothesis: (hypotheses, columns)."""


def matrix(rows: int, columns: int, scale: float = 1.0) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) * (scale / rows**0.5))


def table(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) * (0.5 / columns**0.5))
