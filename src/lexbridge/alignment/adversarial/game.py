"""The two players' steps (section 2.1)."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.adversarial.discriminator import Discriminator
from lexbridge.alignment.adversarial.optimizers import OPTIMIZERS
from lexbridge.options.adversarial import AdversarialOptions


def orthogonalize(matrix: Tensor, beta: float) -> None:
    """W ← (1 + β) W − β (W Wᵀ) W, in place (equation 7)."""
    matrix.copy_(torch.addmm(matrix, matrix @ matrix.T, matrix, beta=1 + beta, alpha=-beta))


def cross_entropy(logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """The mean binary cross-entropy, and its gradient at the logits."""
    return F.binary_cross_entropy_with_logits(logits, labels), (logits.sigmoid() - labels) / len(logits)


def _with_rank(words: Tensor, weight: float) -> Tensor:
    """A last column of log frequency rank, since a word and its translation are about as frequent."""
    if not weight:
        return words
    rank = torch.arange(10.0, len(words) + 10, device=words.device).log()
    return torch.cat([words, weight * (rank - rank.mean())[:, None]], 1)


class Game:
    def __init__(
        self, x: Tensor, y: Tensor, matrix: Tensor, options: AdversarialOptions, random: torch.Generator
    ) -> None:
        self.matrix, self._options = matrix, options
        self._x, self._y = _with_rank(x, options.rank_input), _with_rank(y, options.rank_input)
        self._mapping = OPTIMIZERS[options.optimizer](matrix)
        self.discriminator = Discriminator(self._y.shape[1], options, x.device, random)
        source = 1 - options.smoothing if options.smoothed_labels == "both" else 1.0
        self._labels = x.new_tensor([source, options.smoothing]).repeat_interleave(options.batch_size)
        self._swapped = self._labels.flip(0)

    def _mapped(self, source: Tensor) -> Tensor:
        dim = len(self.matrix)
        return torch.cat([source[:, :dim] @ self.matrix, source[:, dim:]], 1)

    def discriminator_step(self, source: Tensor, target: Tensor, noise: torch.Generator) -> Tensor:
        """Learn to give each word its own language's label (equation 3)."""
        seen = self.discriminator.forward(torch.cat([self._mapped(source), target]), noise)
        loss, gradient = cross_entropy(seen.logits, self._labels)
        self.discriminator.learn(seen, gradient, self._options.discriminator_rate)
        return loss

    def mapping_step(self, source: Tensor, target: Tensor, rate: float) -> Tensor:
        """Move the map so that each word gets the other language's label (equation 4)."""
        words = self._mapped(source)
        if self._options.mapping_loss == "both":
            words = torch.cat([words, target])
        seen = self.discriminator.forward(words)
        loss, gradient = cross_entropy(seen.logits, self._swapped[: len(words)])
        at_words = self.discriminator.input_gradient(seen, gradient[: len(source)])
        rows, columns = self.matrix.shape
        gradient = source[:, :rows].T @ at_words[:, :columns]
        if (
            longest := self._options.longest_step
        ):  # equation 7 diverges from a map that is far from orthogonal
            gradient /= (gradient.norm() * (rate / longest)).clamp_min_(1)
        self._mapping.step(gradient, rate)
        orthogonalize(self.matrix, self._options.beta)
        return loss

    def _batch(self, random: torch.Generator) -> tuple[Tensor, Tensor]:
        source, target = (
            side.index_select(
                0, torch.randint(len(side), (self._options.batch_size,), generator=random).to(side.device)
            )
            for side in (self._x, self._y)
        )
        return source, target

    def epoch(self, rate: float, random: torch.Generator, advance: progress.Advance) -> tuple[float, float]:
        """Play one epoch. Returns the mean losses of the discriminator and of the map."""
        options = self._options
        steps = -(-options.epoch_size // options.batch_size)
        discriminator_loss, mapping_loss = self.matrix.new_zeros(2, dtype=torch.float64)
        for _ in range(steps):
            for _ in range(options.discriminator_steps):
                discriminator_loss += self.discriminator_step(*self._batch(random), random)
            mapping_loss += self.mapping_step(*self._batch(random), rate)
            advance(1 / steps)
        self.discriminator.settle()
        return float(discriminator_loss) / (steps * options.discriminator_steps), float(mapping_loss) / steps

    def state(self) -> list[Tensor]:
        """Every tensor that learning changes. Settle the discriminator after writing to them."""
        return [*self._mapping.state(), *self.discriminator.state()]
