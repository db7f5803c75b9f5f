"""Linear layers that multiply in low precision and learn in float32. A batch is (words, features)."""

from __future__ import annotations

import torch
from torch import Tensor

from lexbridge.alignment.adversarial.optimizers import Sgd


class Linear:
    def __init__(self, weight: Sgd, bias: Sgd, dtype: torch.dtype) -> None:
        self.weight, self.bias = weight, bias  # (outputs, inputs) and (outputs,)
        self._rough = weight.values.to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.bias.values.to(inputs.dtype), inputs, self._rough.T)

    def backward(self, gradient: Tensor) -> Tensor:
        return gradient @ self._rough

    def learn(self, inputs: Tensor, gradient: Tensor, rate: float) -> None:
        self.bias.step(gradient.sum(0), rate)
        self.weight.step(gradient.T @ inputs, rate)
        self.settle()

    def settle(self) -> None:
        """Make the float32 weights and their rounded copy agree."""
        self._rough.copy_(self.weight.values)
