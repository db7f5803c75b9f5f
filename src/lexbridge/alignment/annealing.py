"""Sampled self-learning: find a first correspondence between a few thousand words, from structure alone.

Each word picks its best match within a random sample of the other side, and the map is refitted. Small
samples act as a high temperature, so the sample grows as the map settles.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge import runtime
from lexbridge.alignment.reranking import log_rank
from lexbridge.alignment.solvers import eigh, svd
from lexbridge.search import csls_both_ways, mutual_pairs
from lexbridge.search.rough import GROUP, rough_best

_QUANTILES = 256
_HUB_MEMORY = 0.7
_EXTRA_COLUMNS = 2  # carry the hub and frequency penalties through the product


@dataclass(frozen=True)
class Recipe:
    name: str
    words: int = 2000
    components: int = 126
    whitening: float = 0.5  # 1 gives every component the same variance
    power: float = 0.5  # directions are weighted by how well they match so far, to this power
    samples: tuple[float, float] = (0.15, 0.4)  # share of the other side on offer, first and last
    steps: int = 250
    hubs: float = 1.0  # penalty on a candidate's own typical best score
    frequency: float = 0.02  # penalty on the squared gap in log frequency rank


def principal(x: Tensor, components: int, whitening: float) -> Tensor:
    """The rows in their top principal components, partly whitened, at unit length."""
    centred = x - x.mean(0)
    variances, axes = eigh(centred.T @ centred)
    variances, axes = variances[-components:], axes[:, -components:]
    return F.normalize(centred @ (axes * (variances + 1e-4 * variances[-1] + 1e-12) ** (-whitening / 2)))


def similarity_profiles(x: Tensor, quantiles: int | None = _QUANTILES) -> Tensor:
    """Each word's sorted similarities to its own language: no rotation changes them (Artetxe et al.)."""
    u, s, _ = svd(x)
    kept = np.linspace(0, len(x) - 1, min(quantiles or len(x), len(x))).round().astype(np.int64)
    # numpy's vectorised sort is several times faster than torch's on the CPU.
    blocks = [np.sort((rows @ u.T).cpu().numpy())[:, kept] for rows in (u * s).split(1024)]
    profiles = F.normalize(runtime.tensor(np.concatenate(blocks), x.device))
    return F.normalize(profiles - profiles.mean(0))


def profile_pairs(x: Tensor, y: Tensor, quantiles: int | None = _QUANTILES) -> tuple[Tensor, Tensor]:
    """Every word's vector beside that of the word with the most similar profile, in both directions."""
    count = min(len(x), len(y))
    x, y = x[:count], y[:count]
    forward, backward = csls_both_ways(similarity_profiles(x, quantiles), similarity_profiles(y, quantiles))
    return torch.cat([x, x[backward.indices[:, 0]]]), torch.cat([y[forward.indices[:, 0]], y])


class _Side:
    def __init__(self, rows: Tensor, recipe: Recipe) -> None:
        self.rows, self._recipe = rows, recipe
        self._rank = runtime.tensor(log_rank(np.arange(len(rows))), rows.device)
        self._rank = self._rank - self._rank.mean()
        self._hubness = torch.zeros_like(self._rank)
        self._dtype = runtime.Hardware.of(rows.device).rough

    def turn(self, matrix: Tensor) -> None:
        self.mapped = F.normalize(self.rows @ matrix)

    def _widened(self, rows: Tensor, first: Tensor, second: Tensor | float) -> Tensor:
        dim = rows.shape[1]
        wide = rows.new_zeros(len(rows), -(-(dim + _EXTRA_COLUMNS) // 32) * 32, dtype=self._dtype)
        wide[:, :dim], wide[:, dim], wide[:, dim + 1] = rows, first, second
        return wide

    def pick(self, other: _Side, share: float, random: torch.Generator) -> Tensor:
        """Each word's best match in a sample of the other side."""
        size = max(1, int(share * len(other.rows)) // GROUP) * GROUP
        sample = torch.randperm(len(other.rows), generator=random)
        sample = sample.repeat(-(-size // len(sample)))[:size].to(self.rows.device)
        rank, weight = other._rank[sample], self._recipe.frequency
        # -weight × (own rank - rank)², less the term that is the same for every candidate.
        offset = 1 - self._recipe.hubs * other._hubness[sample] - weight * rank**2
        keys = self._widened(
            other.mapped.index_select(0, sample), 2 * weight * rank, offset - offset.mean() + 0.2
        )
        picked = sample[rough_best(self._widened(self.mapped, self._rank, 1.0), keys)]
        self._hubness.lerp_(other.mapped.index_select(0, picked).mul_(self.mapped).sum(1), 1 - _HUB_MEMORY)
        return picked


def anneal(x: Tensor, y: Tensor, covariance: Tensor, recipe: Recipe, random: torch.Generator) -> Tensor:
    """The mutual pairs that sampled self-learning reaches from the cross-covariance of some first pairs."""
    source, target = _Side(x, recipe), _Side(y, recipe)
    for share in np.geomspace(*recipe.samples, recipe.steps):
        u, s, vh = svd(covariance)
        weights = (s / s[0].clamp_min(1e-12)) ** (recipe.power / 2)
        source.turn(u * weights)
        target.turn(vh.T * weights)
        forward, backward = source.pick(target, share, random), target.pick(source, share, random)
        covariance = x.T @ y.index_select(0, forward).index_add_(0, backward, y)
    best_targets, best_sources = csls_both_ways(source.mapped, target.mapped)
    return mutual_pairs(best_targets.indices[:, 0], best_sources.indices[:, 0])
