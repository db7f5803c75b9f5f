"""The two networks. Each scores the last word of a window, given the words before it."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from lexbridge.options.language_model import LanguageModelOptions
from lexbridge.runtime import Hardware

_SCORES_AT_ONCE = 1 << 21


class Network(nn.Module, ABC):
    embeddings: nn.Parameter  # (words, dim)

    def _context(self, contexts: Tensor) -> Tensor:
        """The embeddings side by side. A word of -1, which is missing or unknown, is all zeros."""
        return (self.embeddings[contexts] * (contexts >= 0)[..., None]).flatten(1)

    def start_from(self, counts: NDArray[np.int64]) -> None:
        """Take what the network can from the words' frequencies, before training."""

    @abstractmethod
    def all_scores(self, contexts: Tensor) -> Iterator[Tensor]:
        """Every word's score after each context, a few contexts at a time: (contexts, words)."""

    @abstractmethod
    def rivals(self, count: int, admitted: int, random: torch.Generator) -> Tensor:
        """The negatives for `count` windows, from the first `admitted` words."""

    @abstractmethod
    def backward(self, windows: Tensor, rivals: Tensor, admitted: int, scale: float) -> Tensor:
        """Set the gradients of `scale` times the summed loss, and return that."""


def _uniform(rows: int, columns: int, random: torch.Generator, bound: float | None = None) -> nn.Parameter:
    bound = bound or 1 / math.sqrt(rows)
    return nn.Parameter(torch.empty(rows, columns).uniform_(-bound, bound, generator=random))


class HingeNetwork(Network):
    """f(s) = v · tanh(W e(s) + b), trained with max(0, 1 - f(s) + f(s′)): Bengio et al. 2009, section 6."""

    def __init__(self, words: int, options: LanguageModelOptions, random: torch.Generator) -> None:
        super().__init__()
        dim, hidden, bound = options.dim, options.hidden, 1 / math.sqrt(options.window * options.dim)
        self.embeddings = _uniform(words, dim, random, 1.0)
        # W in two parts, so that a context is computed once for all of its last words.
        self.from_context = _uniform((options.window - 1) * dim, hidden, random, bound)
        self.from_last = _uniform(dim, hidden, random, bound)
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.output = nn.Parameter(_uniform(hidden, 1, random)[:, 0].detach())

    def all_scores(self, contexts: Tensor) -> Iterator[Tensor]:
        # tanh(a + b) = 1 - 2 / (1 + exp(2a) exp(2b)), which leaves one division for each unit and word.
        def grown(inputs: Tensor) -> Tensor:
            return (2 * inputs).clamp(-80, 80).exp()

        last = grown(self.embeddings @ self.from_last)
        height, width = (16, 256) if last.is_cpu else (64, 8192)  # a tile stays in cache
        tiles, one = [tile.T.contiguous() for tile in last.split(width)], last.new_ones(())
        buffer = last.new_empty(height * len(self.bias) * width)
        for part in contexts.split(height):
            context = grown(torch.addmm(self.bias, self._context(part), self.from_context))[:, :, None]
            weights, sums = self.output.expand(len(part), 1, -1), []
            for tile in tiles:
                units = buffer[: len(part) * tile.numel()].view(len(part), *tile.shape)
                sums.append(torch.bmm(weights, torch.addcmul(one, context, tile, out=units).reciprocal_()))
            yield self.output.sum() - 2 * torch.cat(sums, 2)[:, 0]

    def rivals(self, count: int, admitted: int, random: torch.Generator) -> Tensor:
        return torch.randint(admitted, (count,), generator=random)

    def backward(self, windows: Tensor, rivals: Tensor, admitted: int, scale: float) -> Tensor:
        """By hand: autograd takes longer than the arithmetic at this size.

        The units are σ(2z) = (tanh z + 1) / 2, as torch's sigmoid can be ten times as fast as its tanh.
        """
        before, last = windows[:, :-1], torch.stack([windows[:, -1], rivals], 1)
        context, endings = F.embedding(before, self.embeddings).flatten(1), F.embedding(last, self.embeddings)
        shared = torch.addmm(self.bias, context, self.from_context, beta=2, alpha=2)
        units = torch.add(shared[:, None], endings @ self.from_last, alpha=2).sigmoid_()
        true, false = (units @ self.output).unbind(1)
        margins = (false - true).mul_(2).add_(1).relu_()
        # Windows that are past the margin have no gradient, and soon they are most of the batch.
        active = margins.nonzero()[:, 0]
        units, context, endings = (part.index_select(0, active) for part in (units, context, endings))
        signs = torch.tensor([[-2 * scale], [2 * scale]], device=units.device)
        self.output.grad = (units.sum(0) * signs).sum(0)
        by_unit = torch.ops.aten.sigmoid_backward((2 * signs * self.output).expand_as(units), units)
        by_context = by_unit[:, 0] + by_unit[:, 1]
        self.bias.grad = by_context.sum(0)
        self.from_context.grad = context.T @ by_context
        self.from_last.grad = endings.flatten(0, 1).T @ by_unit.flatten(0, 1)
        if self.embeddings.grad is None:
            self.embeddings.grad = torch.empty_like(self.embeddings)
        by_word, dim = self.embeddings.grad.zero_(), self.embeddings.shape[1]
        rows = torch.cat([by_context @ self.from_context.T, (by_unit @ self.from_last.T).flatten(1)], 1)
        by_word.index_add_(0, torch.cat([before, last], 1)[active].flatten(), rows.view(-1, dim))
        return margins.sum() * scale


class SoftmaxNetwork(Network):
    """The context predicts an embedding, so that hundreds of rivals cost one matrix product."""

    def __init__(self, words: int, options: LanguageModelOptions, random: torch.Generator) -> None:
        super().__init__()
        self._negatives = options.negatives
        self.embeddings = _uniform(words, options.dim, random, 0.2)
        self.targets = _uniform(words, options.dim, random, 0.02)
        self.prior = nn.Parameter(torch.zeros(words))
        self.first = _uniform((options.window - 1) * options.dim, options.hidden, random)
        self.bias = nn.Parameter(torch.zeros(options.hidden))
        self.second = _uniform(options.hidden, options.dim, random)

    def start_from(self, counts: NDArray[np.int64]) -> None:
        self.prior.copy_(torch.from_numpy(np.log((counts + 0.5) / counts.sum().clip(1))))

    def _predicted(self, context: Tensor) -> Tensor:
        return torch.addmm(self.bias, context, self.first).relu() @ self.second

    def all_scores(self, contexts: Tensor) -> Iterator[Tensor]:
        for part in contexts.split(max(1, _SCORES_AT_ONCE // len(self.targets))):
            yield torch.addmm(self.prior, self._predicted(self._context(part)), self.targets.T).log_softmax(1)

    def _edges(self, admitted: int) -> Tensor:
        """Bands of words that widen as words get rarer. The most frequent words each have their own."""
        bands = min(self._negatives, admitted)
        spare = np.geomspace(8, 8 + admitted - bands, bands + 1) - 8
        return torch.from_numpy(spare.round()).long() + torch.arange(bands + 1)

    def rivals(self, count: int, admitted: int, random: torch.Generator) -> Tensor:
        """One word from each band, shared by the batch."""
        edges = self._edges(admitted)
        return (
            edges[:-1]
            + (torch.rand(len(edges) - 1, generator=random, dtype=torch.float64) * edges.diff()).long()
        )

    def backward(self, windows: Tensor, rivals: Tensor, admitted: int, scale: float) -> Tensor:
        """A softmax in which each rival stands for its whole band."""
        self.zero_grad()
        last, rough = windows[:, -1].contiguous(), Hardware.of(windows.device).rough
        edges, count = self._edges(admitted).to(windows.device), len(last)
        with torch.enable_grad():
            chosen = torch.cat([last, rivals])
            targets, rival_targets = self.targets.index_select(0, chosen).split([count, len(rivals)])
            prior, rival_prior = self.prior.index_select(0, chosen).split([count, len(rivals)])
            context = self.embeddings.index_select(0, windows[:, :-1].flatten()).view(count, len(self.first))
            with torch.autocast(windows.device.type, rough, enabled=rough != torch.float32):
                predicted = self._predicted(context)
                products = predicted @ rival_targets.T
            true = (predicted * targets).sum(1) + prior
        # The softmax's gradient is written out, which spares autograd several passes over the logits.
        logits = true.new_empty(count, len(rivals) + 1)
        logits[:, :-1], logits[:, -1] = products, true
        logits[:, :-1] += rival_prior + edges.diff().log()
        band = torch.bucketize(last, edges[1:], right=True)
        drawn = (rivals[band] == last).nonzero()[:, 0]
        logits[drawn, band[drawn]] = -math.inf  # a word is not its own rival
        chances = logits.softmax(1)
        loss: Tensor = -chances[:, -1].clamp_min(1e-30).log().sum() * scale
        slopes = chances.mul_(scale)[:, :-1]
        torch.autograd.backward(
            [products, rival_prior, true], [slopes.to(products.dtype), slopes.sum(0), chances[:, -1] - scale]
        )
        return loss


def build(words: int, options: LanguageModelOptions, random: torch.Generator) -> Network:
    return (HingeNetwork if options.network == "hinge" else SoftmaxNetwork)(words, options, random)
