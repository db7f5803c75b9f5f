"""Gradient refinement of both maps against hard negatives: RCSLS and contrastive learning."""

from __future__ import annotations

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.solvers import Maps
from lexbridge.runtime import Hardware

_BATCH, _NEGATIVES, _WORDS = 1024, 3072, 20_000
_STEPS, _RATE, _MOMENTUM = 30, 0.6, 0.8
_TEMPERATURE, _NEIGHBOURS = 0.08, 10


def rcsls_loss(own: Tensor, others: Tensor) -> Tensor:
    """Joulin et al. 2018, one way: the mean cosine to the nearest words, less that to the translation."""
    return others.topk(min(_NEIGHBOURS, others.shape[1]), sorted=False).values.mean(1) - own


def contrastive_loss(own: Tensor, others: Tensor) -> Tensor:
    """InfoNCE, as in Li et al. 2022, in units of cosine. The softmax picks out the hard negatives."""
    rivals = (others / _TEMPERATURE).logsumexp(1)
    return _TEMPERATURE * torch.logaddexp(own / _TEMPERATURE, rivals) - own


LOSSES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {"contrastive": contrastive_loss, "rcsls": rcsls_loss}


def polish(
    x: Tensor,
    y: Tensor,
    maps: Maps,
    pairs: tuple[Tensor, Tensor],
    weights: Tensor,
    loss: str,
    random: torch.Generator,
) -> Maps:
    """Correct the maps so that paired vectors, drawn by weight, stand out from the frequent words."""
    pools, paired = maps.apply(x[:_WORDS], y[:_WORDS]), maps.apply(*pairs)
    identity = torch.eye(maps.source.shape[1], device=x.device)
    corrections = [identity.clone().requires_grad_() for _ in pools]
    velocities = [torch.zeros_like(identity) for _ in pools]
    rough = Hardware.of(x.device).rough
    with progress.task(f"Refining ({loss})", _STEPS) as advance:
        for step in range(_STEPS):
            batch = torch.multinomial(weights.cpu(), _BATCH, replacement=True, generator=random).to(x.device)
            rows = [
                torch.cat([own[batch], pool[torch.randperm(len(pool), generator=random)[:_NEGATIVES]]])
                for own, pool in zip(paired, pools, strict=True)
            ]
            with torch.enable_grad():
                a, b = (
                    F.normalize((z.to(rough) @ w.to(rough)).float())
                    for z, w in zip(rows, corrections, strict=True)
                )
                own = (a[:_BATCH] * b[:_BATCH]).sum(1)
                others = (
                    (q[:_BATCH].to(rough) @ k[_BATCH:].to(rough).T).float() for q, k in ((a, b), (b, a))
                )
                total = torch.stack([LOSSES[loss](own, scores).mean() for scores in others]).sum()
                gradients = torch.autograd.grad(total, corrections)
            for correction, velocity, gradient in zip(corrections, velocities, gradients, strict=True):
                correction.sub_(velocity.mul_(_MOMENTUM).add_(gradient), alpha=_RATE * (1 - step / _STEPS))
            advance(1)
    return Maps(maps.source @ corrections[0].detach(), maps.target @ corrections[1].detach())
