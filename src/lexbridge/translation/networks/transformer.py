"""A pre-norm Transformer (Vaswani et al. 2017) with one table of embeddings, and no biases.

In training, several sentences share a row and masks keep them apart. Every batch then has one shape and
next to no padding, and mixes long sentences with short ones.
"""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lexbridge.translation.model import Shape, sinusoids
from lexbridge.translation.networks.base import HIDDEN, Grid, Network, State, matrix, table
from lexbridge.translation.networks.dropout import NO_DROPOUT, Dropout


def _norm(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:])


class Layer(nn.Module):
    def __init__(self, dim: int, heads: int, decodes: bool) -> None:
        super().__init__()
        self.heads = heads
        self.own, self.own_out = matrix(dim, 3 * dim, 0.7), matrix(dim, dim, 0.3)
        if decodes:
            self.query, self.memory = matrix(dim, dim, 0.7), matrix(dim, 2 * dim, 0.7)
            self.memory_out = matrix(dim, dim, 0.3)
        self.up, self.down = matrix(dim, 4 * dim, 0.7), matrix(4 * dim, dim, 0.3)

    def split(self, x: Tensor, weights: Tensor) -> tuple[Tensor, ...]:
        """Each of the projections that `weights` holds side by side: (rows, heads, length, dim / heads)."""
        parts = (x @ weights).view(*x.shape[:2], -1, self.heads, x.shape[2] // self.heads)
        return parts.permute(2, 0, 3, 1, 4).contiguous().unbind()

    def forward(
        self, x: Tensor, mask: Tensor | None, drop: Dropout, state: State | None, name: str
    ) -> Tensor:
        queries, keys, values = self.split(_norm(x), self.own)
        if state is not None and mask is None:  # one new token, which sees all before it
            keys, values = (_appended(state, f"{name}.{n}", new) for n, new in enumerate((keys, values)))
        x = x + drop(attention(queries, keys, values, mask)[0] @ self.own_out)
        if state is not None:
            remembered = (state.tensors[key] for key in (f"{name}.keys", f"{name}.values", "mask"))
            mixed, state.attention = attention(self.split(_norm(x), self.query)[0], *remembered)
            x = x + drop(mixed @ self.memory_out)
        return x + drop((_norm(x) @ self.up).relu() @ self.down)


def _appended(state: State, name: str, new: Tensor) -> Tensor:
    state.tensors[name] = torch.cat([state.tensors[name], new], 2) if state.length else new
    return state.tensors[name]


def attention(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
    """Equation 1, and its weights. On rows this short, torch's kernel is ten times slower in bfloat16."""
    scores, scale = queries @ keys.mT, queries.shape[3] ** -0.5
    weights = (scores * scale if mask is None else mask.add(scores, alpha=scale)).softmax(3)
    return (weights @ values).transpose(1, 2).flatten(2), weights


class Transformer(Network):
    low_precision = True
    positions: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.target_table = table(*shape.target_table)
        self.register_buffer("positions", torch.from_numpy(sinusoids(shape.dim)), persistent=False)
        self.encoder = nn.ModuleList(
            Layer(shape.dim, shape.heads, False) for _ in range(shape.encoder_layers)
        )
        self.decoder = nn.ModuleList(Layer(shape.dim, shape.heads, True) for _ in range(shape.decoder_layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(shape.dim), nn.LayerNorm(shape.dim)

    def _embedded(self, tokens: Tensor, places: Tensor) -> Tensor:
        scale = self.target_table.shape[1] ** 0.5
        return F.embedding(places, self.positions).add(F.embedding(tokens, self.target_table), alpha=scale)

    def _mask(self, hidden: Tensor) -> Tensor:
        return hidden[:, None].to(self.positions.dtype) * HIDDEN

    def _read(self, source: Grid, readers: Tensor, drop: Dropout) -> State:
        """`readers` are the sentences of the target positions that will attend to the source."""
        x = drop(self._embedded(source.tokens, source.places))
        mask = self._mask(source.owners[:, :, None] != source.owners[:, None])
        for layer in self.encoder:
            x = layer(x, mask, drop, None, "")
        x, state = (
            self.encoder_norm(x),
            State({"mask": self._mask(readers[:, :, None] != source.owners[:, None])}),
        )
        for number, layer in enumerate(self.decoder):
            assert isinstance(layer, Layer)
            state.tensors[f"{number}.keys"], state.tensors[f"{number}.values"] = layer.split(x, layer.memory)
        return state

    def _write(self, x: Tensor, mask: Tensor | None, drop: Dropout, state: State) -> Tensor:
        for number, layer in enumerate(self.decoder):
            x = layer(x, mask, drop, state, str(number))
        output: Tensor = self.decoder_norm(x)
        return output

    def forward(self, source: Grid, previous: Grid, drop: Dropout) -> Tensor:
        tokens, owners, places = previous
        later = torch.ones(tokens.shape[1], tokens.shape[1], dtype=torch.bool, device=tokens.device).triu(1)
        mask = self._mask((owners[:, :, None] != owners[:, None]) | later)
        return self._write(drop(self._embedded(tokens, places)), mask, drop, self._read(source, owners, drop))

    def encode(self, source: Tensor) -> State:
        return self._read(Grid.of(source), torch.zeros_like(source[:, :1]), NO_DROPOUT)

    def step(self, state: State, previous: Tensor) -> Tensor:
        x = self._embedded(previous[:, None], previous.new_full((1, 1), state.length))
        output = self._write(x, None, NO_DROPOUT, state)[:, 0]
        assert state.attention is not None
        state.attention, state.length = state.attention.mean((1, 2)), state.length + 1
        return output
