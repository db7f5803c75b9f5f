"""Linear layers that multiply in low precision and learn in float32. A batch is (words, features)."""

from __future__ import annotations

import torch
from torch import Tensor

from lexbridge.alignment.adversarial.optimizers import Sgd

_PIECE = 1 << 16  # weights that stay in a CPU's cache while they are updated and rounded


class Linear:
    def __init__(self, weight: Sgd, bias: Sgd, dtype: torch.dtype) -> None:
        self.weight, self.bias = weight, bias  # (outputs, inputs) and (outputs,)
        self._rough = weight.values.to(dtype)
        # Allocating these at each step would cost more than filling them.
        self._product = torch.empty_like(self._rough)
        self._gradient = torch.empty_like(weight.values)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.bias.values.to(inputs.dtype), inputs, self._rough.T)

    def backward(self, gradient: Tensor) -> Tensor:
        return gradient @ self._rough

    def learn(self, inputs: Tensor, gradient: Tensor, rate: float) -> None:
        self.bias.step(gradient.sum(0, dtype=torch.float32), rate)
        torch.mm(gradient.T, inputs, out=self._product)
        self.weight.step(self._gradient.copy_(self._product), rate)
        self.settle()

    def settle(self) -> None:
        """Bring the float32 weights and their rounded copy up to date."""
        self._rough.copy_(self.weight.values)


class DeferredLinear(Linear):
    """Plain SGD on a wide layer, where rewriting the weights takes longer than the products.

    A step is of low rank, so it is kept as its two factors and applied on the side until `room` rows wait.
    """

    def __init__(self, weight: Sgd, bias: Sgd, dtype: torch.dtype, room: int) -> None:
        super().__init__(weight, bias, dtype)
        self._steps, self._inputs = (self._rough.new_empty(room, size) for size in self._rough.shape)
        self._waiting = 0

    def _factors(self) -> tuple[Tensor, Tensor]:
        return self._steps[: self._waiting], self._inputs[: self._waiting]

    def forward(self, inputs: Tensor) -> Tensor:
        steps, seen = self._factors()
        outputs = super().forward(inputs)
        return outputs.addmm_(inputs @ seen.T, steps) if self._waiting else outputs

    def backward(self, gradient: Tensor) -> Tensor:
        steps, seen = self._factors()
        below = super().backward(gradient)
        return below.addmm_(gradient @ steps.T, seen) if self._waiting else below

    def learn(self, inputs: Tensor, gradient: Tensor, rate: float) -> None:
        self.bias.step(gradient.sum(0, dtype=torch.float32), rate)
        rows = slice(self._waiting, self._waiting + len(inputs))
        self._steps[rows], self._inputs[rows], self._waiting = gradient * -rate, inputs, rows.stop
        if self._waiting + len(inputs) > len(self._inputs):
            self.settle()

    def settle(self) -> None:
        steps, seen = self._factors()
        torch.mm(steps.T, seen, out=self._product)
        self._waiting = 0
        wholes = self.weight.values, self._product, self._rough
        rows = -(-_PIECE // seen.shape[1])
        for weight, change, rough in zip(*(whole.split(rows) for whole in wholes), strict=True):
            rough.copy_(weight.add_(change))
