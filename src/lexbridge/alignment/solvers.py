"""Linear maps from paired rows, in closed form. Vectors are rows, so a map is applied as `x @ W`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor


class Maps(NamedTuple):
    """The maps that take each side into the shared space."""

    source: Tensor
    target: Tensor

    def apply(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        return F.normalize(x @ self.source), F.normalize(y @ self.target)

    @classmethod
    def onto_target(cls, matrix: Tensor) -> Maps:
        """One map from the source space into the target space, which stays as it is."""
        return cls(matrix, torch.eye(matrix.shape[1], device=matrix.device))


def _decomposed(decompose: Callable[[Tensor], Any], matrix: Tensor) -> tuple[Tensor, ...]:
    """LAPACK now and then fails to converge in float32 on a matrix of low rank."""
    try:
        return tuple(decompose(matrix))
    except RuntimeError:  # torch.linalg.LinAlgError, which torch's stubs do not export
        return tuple(part.to(matrix.dtype) for part in decompose(matrix.double()))


def svd(matrix: Tensor) -> tuple[Tensor, ...]:
    return _decomposed(partial(torch.linalg.svd, full_matrices=False), matrix)


def eigh(matrix: Tensor) -> tuple[Tensor, ...]:
    return _decomposed(torch.linalg.eigh, matrix)


def procrustes(x: Tensor, y: Tensor) -> Tensor:
    """The orthogonal W that brings `x @ W` closest to `y`: U Vᵀ, where U S Vᵀ = xᵀ y."""
    u, _, vh = svd(x.T @ y)
    return torch.mm(u, vh)


def _roots(rows: Tensor, ridge: float) -> tuple[Tensor, Tensor]:
    """The whitening matrix of the rows, and its inverse."""
    variances, axes = eigh(rows.T @ rows)
    variances = variances / variances.mean().clamp_min(1e-12)
    deviations = (variances + ridge).clamp_min(1e-6).sqrt()
    return (axes / deviations) @ axes.T, (axes * deviations) @ axes.T


def reweighted(x: Tensor, y: Tensor, power: float = 0.5, ridge: float = 0.0) -> Maps:
    """Whiten, rotate, weight each direction by its correlation to `power`, and de-whiten.

    Artetxe et al. 2018. `ridge` is added to the variances, as a share of their mean.
    """
    (whiten_x, restore_x), (whiten_y, restore_y) = _roots(x, ridge), _roots(y, ridge)
    u, correlations, vh = svd(whiten_x @ (x.T @ y) @ whiten_y)
    weights = (correlations / correlations[0].clamp_min(1e-12)) ** power
    # Any common rotation will do. One side's own axes keep the coordinates even, which suits int8.
    axes = vh if len(vh) == vh.shape[1] else u.T
    return Maps(
        whiten_x @ (u * weights) @ (u.T @ restore_x @ u) @ axes,
        whiten_y @ (vh.T * weights) @ (vh @ restore_y @ vh.T) @ axes,
    )
