"""Self-learning: pair the frequent words by CSLS, refit the maps on those pairs, and repeat."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.solvers import Maps, reweighted
from lexbridge.search import csls_both_ways, mutual_pairs

SCHEDULE = (8000, 8000, 8000, 15000)  # words in each round
_POWER, _RIDGE = 0.35, 0.1
GIVEN_WEIGHT = 0.4  # an induced pair weighs at most 0.3


class Paired(NamedTuple):
    """Vectors that translate each other, row by row, each pair scaled by the root of its weight."""

    x: Tensor
    y: Tensor

    def fit(self) -> Maps:
        return reweighted(self.x, self.y, _POWER, _RIDGE)

    def joined(self, given: Paired | None) -> Paired:
        if given is None:
            return self
        return Paired(
            *(torch.cat([own, other * GIVEN_WEIGHT**0.5]) for own, other in zip(self, given, strict=True))
        )


class Induced(NamedTuple):
    """Every word's best translation, from both sides."""

    pairs: Tensor  # (pairs, 2) rows
    scores: Tensor
    mutual: Tensor

    @property
    def objective(self) -> float:
        return float(self.scores.mean())

    def weights(self) -> Tensor:
        """Doubtful pairs count for less, but all count: mutual pairs alone drift toward the easy words."""
        return (self.scores + 0.05).clamp(0.01, 0.3)

    def vectors(self, x: Tensor, y: Tensor) -> Paired:
        scale = self.weights().sqrt()[:, None]
        return Paired(x[self.pairs[:, 0]] * scale, y[self.pairs[:, 1]] * scale)


def gradual(rounds: int) -> tuple[int, ...]:
    """A schedule for a weak first map, which the most frequent words must strengthen before the rest join."""
    return ((2000,) * rounds + (4000,) * 6 + SCHEDULE)[-rounds:]


def induce(x: Tensor, y: Tensor, maps: Maps, words: int) -> Induced:
    forward, backward = csls_both_ways(*maps.apply(x[:words], y[:words]))
    targets, sources = forward.indices[:, 0], backward.indices[:, 0]
    own_sources, own_targets = (torch.arange(len(rows), device=x.device) for rows in (targets, sources))
    pairs = torch.stack([torch.cat([own_sources, sources]), torch.cat([targets, own_targets])], 1)
    return Induced(pairs, torch.cat([forward.scores, backward.scores])[:, 0], mutual_pairs(targets, sources))


def self_learn(
    x: Tensor, y: Tensor, maps: Maps, schedule: Sequence[int] = SCHEDULE, given: Paired | None = None
) -> tuple[Maps, list[Induced]]:
    """The maps after one round for each entry of `schedule`, and what each round induced."""
    rounds = []
    work = [min(words, len(x)) * min(words, len(y)) for words in schedule]
    with progress.task("Self-learning", sum(work), shown=len(schedule) > 2) as advance:
        for words, amount in zip(schedule, work, strict=True):
            rounds.append(induce(x, y, maps, words))
            maps = rounds[-1].vectors(x, y).joined(given).fit()
            advance(amount)
    return maps, rounds
