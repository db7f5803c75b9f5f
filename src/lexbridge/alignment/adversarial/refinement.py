"""Procrustes refinement (section 2.2)."""

from __future__ import annotations

from collections.abc import Iterator

import torch
from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.adversarial.criterion import Judgement, judge
from lexbridge.alignment.solvers import procrustes


def refinements(
    x: Tensor, y: Tensor, matrix: Tensor, rounds: int, criterion: str
) -> Iterator[tuple[Tensor, Judgement]]:
    """The given map, then each refit on the mutual CSLS pairs of the one before, until they settle."""
    judged = judge(x, y, matrix, criterion)
    yield matrix, judged
    for _ in range(rounds):
        pairs = judged.pairs
        matrix = procrustes(x[pairs[:, 0]], y[pairs[:, 1]])
        judged = judge(x, y, matrix, criterion)
        yield matrix, judged
        if torch.equal(pairs, judged.pairs):
            return


def refine(
    x: Tensor, y: Tensor, matrix: Tensor, rounds: int, words: int, criterion: str = "cosine"
) -> Tensor:
    """The best of `matrix` and its refinements on the `words` most frequent words."""
    if not rounds:
        return matrix
    best = -torch.inf
    with progress.task("Refining", rounds + 1) as advance:
        for candidate, judged in refinements(x[:words], y[:words], matrix, rounds, criterion):
            if judged.criterion > best:
                best, matrix = judged.criterion, candidate
            advance(1)
    return matrix
