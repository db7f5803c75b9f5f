"""Muon (Jordan et al. 2024): momentum, made orthogonal. Unlike torch's, it does like matrices together."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from lexbridge import runtime

_STEPS, _POLYNOMIAL = 4, (3.4445, -4.7750, 2.0315)


def orthogonalised(wide: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring every singular value of each matrix near 1."""
    a, b, c = _POLYNOMIAL
    x: Tensor = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(_STEPS):
        gram = x @ x.mT
        factor = (gram @ gram).mul_(c).add_(gram, alpha=b)
        factor.diagonal(dim1=1, dim2=2).add_(a)
        x = factor @ x
    return x


class Muon(torch.optim.Optimizer):
    """Updates are as large as Adam's at the same rate (Liu et al. 2025)."""

    def __init__(
        self,
        weights: Iterable[Tensor],
        lr: float,
        momentum: float,
        weight_decay: float,
        precision: torch.dtype,
    ) -> None:
        super().__init__(weights, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})
        self._precision = precision

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            alike: dict[torch.Size, list[Tensor]] = {}
            for weight in group["params"]:
                if "momentum" not in self.state[weight]:
                    self.state[weight]["momentum"] = torch.zeros_like(weight)
                alike.setdefault(weight.shape, []).append(weight)
            largest_first = sorted(alike.values(), key=lambda weights: -len(weights) * weights[0].numel())
            jobs = [partial(self._update, weights, group) for weights in largest_first]
            runtime.side_by_side(jobs, largest_first[0][0].is_cpu)

    def _update(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        rows, columns = weights[0].shape
        ahead = weights[0].new_empty(len(weights), rows, columns, dtype=self._precision)
        for weight, place in zip(weights, ahead, strict=True):
            assert weight.grad is not None
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - group["momentum"])
            place.copy_(weight.grad.lerp(momentum, group["momentum"]))
        updates = orthogonalised(ahead) if rows <= columns else orthogonalised(ahead.mT).mT
        for weight, update in zip(weights, updates, strict=True):
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.add_(update, alpha=-group["lr"] * 0.2 * max(rows, columns) ** 0.5)
