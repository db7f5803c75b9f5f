"""The vectors that the game is played on, and the way between their maps and those of the full spaces."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge.alignment.solvers import eigh, procrustes
from lexbridge.options.adversarial import AdversarialOptions


def principal_components(rows: Tensor, fitted_on: int, count: int, whitening: float) -> tuple[Tensor, Tensor]:
    """The leading axes of the first `fitted_on` rows, and all rows along them at unit length."""
    centred = rows - rows[:fitted_on].mean(0)
    variances, axes = eigh(centred[:fitted_on].T @ centred[:fitted_on])
    variances, axes = variances.flip(0)[:count], axes.flip(1)[:, :count]
    # The solver's signs vary with the device and the threads; a resumed run needs the same axes.
    axes = axes * torch.where((centred[:fitted_on] @ axes).pow(3).sum(0) < 0, -1.0, 1.0)
    scales = (variances / variances[0].clamp_min(1e-12)).clamp_min(1e-4) ** (-whitening / 2)
    return axes, F.normalize(centred @ (axes * scales))


class Arena:
    def __init__(self, x: Tensor, y: Tensor, options: AdversarialOptions) -> None:
        needed = max(options.sampled_from, options.criterion_words)
        x, y = x[:needed], y[:needed]
        self._axes: tuple[Tensor, Tensor] | None = None
        if count := min(options.components, x.shape[1], y.shape[1]):
            source_axes, x = principal_components(x, options.sampled_from, count, options.whitening)
            target_axes, y = principal_components(y, options.sampled_from, count, options.whitening)
            self._axes = source_axes, target_axes
        self.sampled = x[: options.sampled_from], y[: options.sampled_from]
        self.judged = x[: options.criterion_words], y[: options.criterion_words]

    def lift(self, matrix: Tensor) -> Tensor:
        """A map of the arena as a map of the full spaces."""
        return matrix.clone() if self._axes is None else self._axes[0] @ matrix @ self._axes[1].T

    def lower(self, matrix: Tensor) -> Tensor:
        """The map of the arena that is closest to a map of the full spaces."""
        if self._axes is None:
            return matrix.clone()
        return procrustes(self._axes[0], matrix @ self._axes[1])
