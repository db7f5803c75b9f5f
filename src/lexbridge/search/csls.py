"""Cross-domain similarity local scaling (Conneau et al. 2017, section 2.3), on unit vectors in one space."""

from __future__ import annotations

import torch
from torch import Tensor

from lexbridge.search.nearest import Neighbours, top_k

NEIGHBOURHOOD = 10


def hub_penalty(words: Tensor, others: Tensor, k: int = NEIGHBOURHOOD) -> Tensor:
    """r: each word's mean cosine to its k nearest words of the other language."""
    return top_k(words, others, k).scores.mean(1)


def csls_top_k(
    queries: Tensor, keys: Tensor, k: int, query_penalty: Tensor, key_penalty: Tensor
) -> Neighbours:
    """The best keys by CSLS(x, y) = 2 cos(x, y) - r(x) - r(y)."""
    halves, indices = top_k(queries, keys, k, bias=-key_penalty / 2)
    return Neighbours(2 * halves - query_penalty[:, None], indices)


def csls_both_ways(
    source: Tensor, target: Tensor, k: int = 1, neighbourhood: int = NEIGHBOURHOOD
) -> tuple[Neighbours, Neighbours]:
    """The best targets of each source word, and the best sources of each target word."""
    r_source, r_target = (
        hub_penalty(source, target, neighbourhood),
        hub_penalty(target, source, neighbourhood),
    )
    return csls_top_k(source, target, k, r_source, r_target), csls_top_k(
        target, source, k, r_target, r_source
    )


def mutual_pairs(forward: Tensor, backward: Tensor) -> Tensor:
    """The (source, target) rows that are each other's best, given each side's best index."""
    sources = (backward[forward] == torch.arange(len(forward), device=forward.device)).nonzero().squeeze(1)
    return torch.stack([sources, forward[sources]], 1)
