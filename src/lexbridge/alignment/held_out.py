"""A quick score of maps on known pairs, for choosing between them and for the verdict."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from lexbridge.alignment.problem import View
from lexbridge.alignment.solvers import Maps
from lexbridge.search import csls_top_k, hub_penalty

FEWEST_TO_SPLIT = 200  # source words
_HELD_SHARE, _MOST_HELD = 0.2, 1000
_SOURCES, _TARGETS = 12_000, 30_000  # frequent words that the known ones compete with


class Check(NamedTuple):
    """Percentages over the source words of some pairs, by CSLS."""

    p_at_1: float
    p_at_10: float
    mrr: float  # a translation past the tenth counts as missing
    words: int


def split(pairs: Tensor, random: torch.Generator) -> tuple[Tensor, Tensor] | None:
    """Pairs to learn from and pairs to hold out, with no source word in both. None if there are too few."""
    words = pairs[:, 0].unique()
    if len(words) < FEWEST_TO_SPLIT:
        return None
    chosen = torch.randperm(len(words), generator=random)[: min(_MOST_HELD, int(_HELD_SHARE * len(words)))]
    held = torch.isin(pairs[:, 0], words[chosen])
    return pairs[~held], pairs[held]


def _with_frequent(rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The first `count` rows joined with `rows`, and where each of `rows` stands among them."""
    joined, places = torch.cat([rows, torch.arange(count, device=rows.device)]).unique(return_inverse=True)
    return joined, places[: len(rows)]


def check(view: View, maps: Maps, pairs: Tensor) -> Check:
    sources, asked = _with_frequent(pairs[:, 0], min(_SOURCES, len(view.x)))
    targets, expected = _with_frequent(pairs[:, 1], min(_TARGETS, len(view.y)))
    x, y = maps.apply(view.x[sources], view.y[targets])
    words = asked.unique()
    found = csls_top_k(x[words], y, 10, x.new_zeros(len(words)), hub_penalty(y, x)).indices
    right = torch.isin(words[:, None] * len(y) + found, asked * len(y) + expected)
    reciprocal = (right / torch.arange(1, right.shape[1] + 1, device=x.device)).amax(1)
    p_at_1, p_at_10, mrr = (100 * float(v.float().mean()) for v in (right[:, 0], right.any(1), reciprocal))
    return Check(p_at_1, p_at_10, mrr, len(words))
