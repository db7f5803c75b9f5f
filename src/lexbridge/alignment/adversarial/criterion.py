"""Judging a map without a dictionary (section 3.5)."""

from __future__ import annotations

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge.search import csls_both_ways, mutual_pairs

_SHARERS = 4  # source words that may have the same translation
_UNRELATED = {"cosine": 0.0, "csls": -1.0}  # the score of the others


class Judgement(NamedTuple):
    criterion: float
    translations: Tensor  # each source word's best target
    pairs: Tensor  # (source, target) rows that are each other's best


def judge(x: Tensor, y: Tensor, matrix: Tensor, kind: str = "cosine") -> Judgement:
    """The mean cosine or CSLS between the words of `x` and their CSLS translations in `y`."""
    mapped = F.normalize(x @ matrix)
    forward, backward = csls_both_ways(mapped, y)
    best = forward.indices[:, 0]
    scores = forward.scores[:, 0] if kind == "csls" else (mapped * y[best]).sum(1)
    scores = scores.masked_fill(crowded(best, _SHARERS * -(-len(x) // len(y))), _UNRELATED[kind])
    return Judgement(float(scores.mean()), best, mutual_pairs(best, backward.indices[:, 0]))


def crowded(translations: Tensor, room: int) -> Tensor:
    """The words whose translation `room` more frequent words have too.

    They earn nothing, or a map that sent every word to a few targets would score best.
    """
    targets, order = translations.sort(stable=True)
    place = torch.arange(len(targets), device=targets.device) - torch.searchsorted(targets, targets)
    return torch.empty_like(place).scatter_(0, order, place) >= room
