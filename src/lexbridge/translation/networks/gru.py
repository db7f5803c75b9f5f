"""A GRU encoder and decoder, plain (Cho et al. 2014) or with additive attention (Bahdanau et al. 2015)."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from lexbridge.translation.model import Shape
from lexbridge.translation.networks.base import HIDDEN, Grid, Network, State, matrix, table
from lexbridge.translation.networks.dropout import NO_DROPOUT, Dropout
from lexbridge.translation.tokens import PAD


class AdditiveAttention(nn.Module):
    """Appendix A.1.2: e(i, j) = vᵀ tanh(W s(i − 1) + U h(j))."""

    def __init__(self, dim: int, memory_dim: int) -> None:
        super().__init__()
        self.query, self.key = matrix(dim, dim), matrix(memory_dim, dim)
        self.score = nn.Parameter(torch.randn(dim) / dim**0.5)

    def forward(self, hidden: Tensor, state: State) -> Tensor:
        keys, mask, memory = (state.tensors[name] for name in ("keys", "mask", "memory"))
        state.attention = ((keys + (hidden @ self.query)[:, None]).tanh() @ self.score + mask).softmax(1)
        return (state.attention[:, :, None] * memory).sum(1)


class Recurrent(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        dim, columns = shape.dim, shape.target_table[1]
        memory_dim = dim * (1 + shape.bidirectional)
        context_dim = memory_dim if shape.arch == "gru" else 0
        self.target_table = table(*shape.target_table)
        self.source_table = table(*shape.source_table) if shape.source_table else None
        source_dim = (shape.source_table or shape.target_table)[1]
        self.encoder = nn.GRU(source_dim, dim, shape.encoder_layers, bidirectional=shape.bidirectional)
        self.bridge = matrix(shape.encoder_layers * memory_dim, shape.decoder_layers * dim)
        self.attention = AdditiveAttention(dim, memory_dim) if context_dim else None
        self.word_in = matrix(columns, dim)
        self.context_in = matrix(context_dim, dim) if context_dim else None
        self.decoder = nn.ModuleList(nn.GRUCell(dim, dim) for _ in range(shape.decoder_layers))
        self.readout, self.norm = matrix(2 * dim + context_dim, columns), nn.LayerNorm(columns)

    def _read(self, source: Tensor, drop: Dropout) -> State:
        embeddings = self.target_table if self.source_table is None else self.source_table
        x, real = drop(_embedded(source, embeddings)), source != PAD
        memory, last = self.encoder(pack_padded_sequence(x, real.sum(1).cpu(), True, enforce_sorted=False))
        first = (last.transpose(0, 1).flatten(1) @ self.bridge).tanh().chunk(len(self.decoder), 1)
        state = State({str(number): hidden for number, hidden in enumerate(first)})
        if self.attention is not None:
            memory = drop(pad_packed_sequence(memory, True, total_length=source.shape[1])[0])
            state.tensors |= {"memory": memory, "keys": memory @ self.attention.key, "mask": ~real * HIDDEN}
        return state

    def _advance(self, state: State, word: Tensor) -> Tensor:
        """The word and the attended context are projected into the GRU. Returns all that the output sees."""
        x, seen = word, [word]
        if self.attention is not None and self.context_in is not None:
            seen.append(self.attention(state.tensors[str(len(self.decoder) - 1)], state))
            x = x + seen[-1] @ self.context_in
        for number, cell in enumerate(self.decoder):
            x = state.tensors[str(number)] = cell(x, state.tensors[str(number)])
        return torch.cat([x, *seen], 1)

    def _output(self, features: Tensor) -> Tensor:
        output: Tensor = self.norm((features @ self.readout).tanh())
        return output

    def forward(self, source: Grid, previous: Grid, drop: Dropout) -> Tensor:
        state = self._read(source.tokens, drop)
        words = drop(_embedded(previous.tokens, self.target_table)) @ self.word_in
        return self._output(drop(torch.stack([self._advance(state, word) for word in words.unbind(1)], 1)))

    def encode(self, source: Tensor) -> State:
        return self._read(source, NO_DROPOUT)

    def step(self, state: State, previous: Tensor) -> Tensor:
        return self._output(self._advance(state, _embedded(previous, self.target_table) @ self.word_in))


def _embedded(tokens: Tensor, embeddings: Tensor) -> Tensor:
    return F.embedding(tokens, embeddings) * float(embeddings.shape[1] ** 0.5)
