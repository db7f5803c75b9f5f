"""Skip-gram with negative sampling (Mikolov et al. 2013), as a few matrix products.

The text is cut into stretches. Each word of a stretch is scored against all the others and against noise
words that the stretch shares, and a band of weights picks out the true neighbours.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from lexbridge import runtime
from lexbridge.options.embedding import EmbedOptions
from lexbridge.text.encoded import END, Ids
from lexbridge.text.passes import Passes
from lexbridge.training.task import Figures, Task, warm_then_linear

STRETCH, NOISE = 48, 16  # words in a stretch, and noise words for each
_NOISE_POWER = 0.75
# Adagrad starts as if it had seen this much, or a rare word would keep its first, noisy steps for good.
_FIRST_SQUARES = 200.0


class Table(nn.Module):
    """Vectors with one Adagrad rate for each row, so that words which recur in a batch stay stable."""

    rows: Tensor
    squares: Tensor

    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        self.register_buffer("rows", rows)
        self.register_buffer("squares", torch.full([len(rows)], _FIRST_SQUARES))

    def ascend(self, numbers: Tensor, gradients: Tensor, rate: float) -> None:
        self.squares.index_add_(
            0, numbers, torch.linalg.vector_norm(gradients, dim=1).square_() / gradients.shape[1]
        )
        self.rows.index_add_(0, numbers, gradients.mul_(self.squares[numbers].rsqrt_().mul_(rate)[:, None]))


def pair_weights(lines: Tensor, window: int) -> Tensor:
    """How often word2vec's random window pairs each two places: (stretches, words, words)."""
    places = torch.arange(lines.shape[1], device=lines.device)
    distances = (places[:, None] - places).abs()
    band = ((window + 1 - distances) / window).clamp_min(0).fill_diagonal_(0)
    return band * (lines[:, :, None] == lines[:, None])


def gradients(
    words: Tensor, contexts: Tensor, pairs: Tensor, negatives: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The gradients of Σ pairs × log σ(w·c) + Σ noise weights × log σ(-w·n), and the chances σ.

    `contexts` holds each stretch's own words and then its noise words.
    """
    chances = torch.bmm(words, contexts.mT).float().sigmoid_()
    own = pairs.shape[2]
    noise = pairs.sum(2, keepdim=True) * (negatives / (contexts.shape[1] - own))
    slopes = torch.cat([pairs * (1 - chances[..., :own]), -noise * chances[..., own:]], 2).to(words.dtype)
    return torch.bmm(slopes, contexts).float(), torch.bmm(slopes.mT, words).float(), chances


class SkipGram(Task):
    def __init__(
        self, ids: Ids, counts: NDArray[np.int64], options: EmbedOptions, device: torch.device
    ) -> None:
        assert options.dim and options.window, "settings.for_size chooses them"
        dim, self._window = options.dim, options.window
        self._options, self._device, self._passes = options, device, Passes(ids, options.seed)
        first = (
            (torch.rand(len(counts), dim, generator=runtime.generator(options.seed, 0)) - 0.5)
            / dim**0.5
            * 0.3
        )
        self.words, self.contexts = Table(first), Table(torch.zeros_like(first))
        self.model, self.optimizers = nn.ModuleList([self.words, self.contexts]).to(device), []
        share = np.maximum(counts, 1) / counts.sum() / (options.sample or np.inf)
        with np.errstate(divide="ignore"):
            self._kept = np.append(np.minimum(1, share**-0.5 + 1 / share), 0).astype(
                np.float32
            )  # word2vec's rule
        self._noise = np.cumsum(counts**_NOISE_POWER)
        # Small texts need small batches, to get enough updates out of a pass.
        self._batch = int(np.clip(len(ids) // 20_000, 8, 96))
        self._rough = runtime.Hardware.of(device).rough
        self.seek([0, 0])

    def position(self) -> Any:
        return [self._portion, self._taken]

    def seek(self, position: Any) -> None:
        self._portion, self._taken = position
        blocks, random = self._passes.portion(self._portion)
        lines = (
            np.cumsum(blocks == END, dtype=np.int32).reshape(blocks.shape)
            + np.arange(len(blocks), dtype=np.int32)[:, None]
        )
        kept = random.random(blocks.shape, np.float32) < self._kept.take(blocks, mode="clip")
        ids, lines = blocks[kept], lines[kept]
        # Padding stands on lines of its own. Its share in front moves the cuts between stretches.
        front = int(random.integers(STRETCH))
        back = -(front + len(ids)) % STRETCH or STRETCH
        ids = np.pad(ids, (front, back)).reshape(-1, STRETCH)
        lines = np.concatenate([-1 - np.arange(front), lines, -1 - front - np.arange(back)]).reshape(
            -1, STRETCH
        )
        noise = np.searchsorted(self._noise, random.random((len(ids), NOISE)) * self._noise[-1], "right")
        order = random.permutation(len(ids))
        self._numbers = runtime.tensor(np.concatenate([ids, noise], axis=1)[order], self._device)
        self._lines = runtime.tensor(lines[order].astype(np.int32), self._device)

    @property
    def epochs(self) -> float:
        return float((self._portion + self._taken / len(self._lines)) / self._passes.portions)

    def backward(self, step: int, factor: float) -> Tensor:
        if self._taken >= len(self._lines):
            self.seek([self._portion + 1, 0])
        batch = slice(self._taken, self._taken + self._batch)
        numbers, pairs = self._numbers[batch], pair_weights(self._lines[batch], self._window)
        self._taken += len(numbers)
        own = numbers[:, :STRETCH].contiguous()
        words, contexts = F.embedding(own, self.words.rows), F.embedding(numbers, self.contexts.rows)
        *slopes, chances = gradients(
            words.to(self._rough), contexts.to(self._rough), pairs, self._options.negatives
        )
        for table, rows, slope in zip((self.words, self.contexts), (own, numbers), slopes, strict=True):
            table.ascend(rows.flatten(), slope.flatten(0, 1), self._options.learning_rate * factor)
        return self._loss(chances[:2], pairs[:2])  # a sample is enough for a curve

    def _loss(self, chances: Tensor, pairs: Tensor) -> Tensor:
        chances = chances.clamp(1e-6, 1 - 1e-6)
        noise = (-chances[..., STRETCH:]).log1p().mean(2) * pairs.sum(2) * self._options.negatives
        return -((chances[..., :STRETCH].log() * pairs).sum() + noise.sum()) / pairs.sum().clamp_min(1)

    def schedule(self, step: int, spent: float) -> float:
        return warm_then_linear(step, spent, 1)

    def validate(self, step: int) -> Figures:
        return {}
