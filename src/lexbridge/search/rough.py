"""A noisy arg-max for the inner loop of annealing, where a step has a millisecond and noise does no harm."""

from __future__ import annotations

import torch
from torch import Tensor

GROUP = 16


def rough_best(queries: Tensor, keys: Tensor) -> Tensor:
    """Each query's best key, in the precision of the inputs.

    The keys must number a multiple of `GROUP`, and each query's best score must be positive.
    """
    scores = keys @ queries.T
    if scores.dtype == torch.bfloat16:
        scores = scores.view(torch.int16)  # positive floats order as their bits do, and integers are faster
    groups = scores.view(-1, GROUP, len(queries))
    best_group = groups.amax(1).T.contiguous().argmax(1)
    members = groups.gather(0, best_group.expand(1, GROUP, -1))[0]
    return best_group * GROUP + members.T.contiguous().argmax(1)
