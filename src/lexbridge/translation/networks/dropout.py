"""Dropout with masks cut from one pool. On a CPU, drawing fresh ones is slow."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

_POOL = 1 << 20


def mask_pool(rate: float, generator: torch.Generator, like: Tensor) -> Tensor | None:
    return ((torch.rand(_POOL, generator=generator) >= rate) / (1 - rate)).to(like) if rate else None


class Dropout:
    def __init__(self, pool: Tensor | None = None, seed: tuple[int, ...] = ()) -> None:
        self._pool, self._rng = pool, np.random.default_rng(seed)

    def _mask(self, pool: Tensor, x: Tensor) -> Tensor:
        if 2 * x.numel() > len(pool):
            pool = self._pool = pool.repeat(2 * x.numel() // len(pool) + 1)
        start = int(self._rng.integers(len(pool) - x.numel()))
        return pool[start : start + x.numel()].view(x.shape)

    def __call__(self, x: Tensor) -> Tensor:
        return x if self._pool is None else x * self._mask(self._pool, x)


NO_DROPOUT = Dropout()
