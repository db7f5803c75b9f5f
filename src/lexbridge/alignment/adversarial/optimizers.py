"""SGD and Adam on bare tensors: gradients are written by hand, and a step is too short for torch.optim."""

from __future__ import annotations

import torch
from torch import Tensor

_MOMENTUM, _SMOOTHING = 0.5, 0.99  # a game goes round in circles under the usual momentum of 0.9


class Sgd:
    def __init__(self, values: Tensor) -> None:
        self.values = values

    def state(self) -> list[Tensor]:
        return [self.values]

    def step(self, gradient: Tensor, rate: float) -> None:
        self.values.add_(gradient, alpha=-rate)


class Adam(Sgd):
    def __init__(self, values: Tensor) -> None:
        super().__init__(values)
        self._mean, self._square = torch.zeros_like(values), torch.zeros_like(values)
        self._steps = torch.zeros((), dtype=torch.long)

    def state(self) -> list[Tensor]:
        return [self.values, self._mean, self._square, self._steps]

    def step(self, gradient: Tensor, rate: float) -> None:
        steps = int(self._steps.add_(1))
        self._mean.lerp_(gradient, 1 - _MOMENTUM)
        self._square.lerp_(gradient * gradient, 1 - _SMOOTHING)
        deviation = (self._square / (1 - _SMOOTHING**steps)).sqrt_().add_(1e-8)
        self.values.addcdiv_(self._mean, deviation, value=-rate / (1 - _MOMENTUM**steps))


OPTIMIZERS = {"sgd": Sgd, "adam": Adam}
