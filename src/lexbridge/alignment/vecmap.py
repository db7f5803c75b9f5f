"""Self-learning with the published settings of Artetxe et al. 2018: robust, and hundreds of full steps."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.annealing import profile_pairs
from lexbridge.alignment.self_learning import Paired
from lexbridge.alignment.solvers import Maps, procrustes, reweighted
from lexbridge.search import Neighbours, csls_both_ways, pair_scores

PROFILE_WORDS, WORDS = 4000, 20_000
FIRST_KEEP, PATIENCE, LEAST_GAIN = 0.1, 50, 1e-6
_DEEPEST = 48  # all of a word's 48 best scores are dropped less than once in 150 times


def best_kept(found: Neighbours, keep: float, random: torch.Generator) -> Tensor:
    """The best candidate when each score is kept with probability `keep`: its place is geometric."""
    if keep >= 1:
        return found.indices[:, 0]
    places = torch.empty(len(found.indices), 1).geometric_(keep, generator=random) - 1
    return found.indices.gather(1, places.clamp_max(found.indices.shape[1] - 1).to(found.indices))[:, 0]


def vecmap(x: Tensor, y: Tensor, given: Paired | None, random: torch.Generator) -> tuple[Maps, list[float]]:
    """The maps, and the objective at each step."""
    paired = given or profile_pairs(x[:PROFILE_WORDS], y[:PROFILE_WORDS], quantiles=None)
    x, y = x[:WORDS], y[:WORDS]
    keep, best, stalled, objectives = FIRST_KEEP, -math.inf, 0, []
    with progress.task("Self-learning") as advance:
        while stalled < PATIENCE or keep < 1:
            if stalled >= PATIENCE:
                keep, stalled = min(1.0, 2 * keep), 0
            a, b = Maps.onto_target(procrustes(*paired)).apply(x, y)
            forward, backward = csls_both_ways(a, b, 1 if keep >= 1 else round(_DEEPEST * FIRST_KEEP / keep))
            sources, targets = best_kept(backward, keep, random), best_kept(forward, keep, random)
            paired = torch.cat([x, x[sources]]), torch.cat([y[targets], y])
            objectives.append((_mean_cosine(a, b, forward) + _mean_cosine(b, a, backward)) / 2)
            best, stalled = (
                (objectives[-1], 0) if objectives[-1] - best >= LEAST_GAIN else (best, stalled + 1)
            )
            advance(1)
    return reweighted(*paired), objectives


def _mean_cosine(words: Tensor, others: Tensor, found: Neighbours) -> float:
    return float(
        pair_scores(words, torch.arange(len(words), device=words.device), others, found.indices[:, 0]).mean()
    )
