"""The network that tells mapped source words from target words."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge.alignment.adversarial.layers import DeferredLinear, Linear
from lexbridge.alignment.adversarial.optimizers import OPTIMIZERS
from lexbridge.options.adversarial import AdversarialOptions
from lexbridge.runtime import Hardware

_SLOPE = 0.2


class Pass(NamedTuple):
    """What a forward pass leaves for the backward one."""

    logits: Tensor  # of being a source word
    inputs: list[Tensor]  # of each layer, after dropout
    masks: list[Tensor | None]


class Discriminator:
    def __init__(
        self, features: int, options: AdversarialOptions, device: torch.device, random: torch.Generator
    ) -> None:
        self._dtype = Hardware.of(device).rough
        self._dropouts = [options.input_dropout, *[options.hidden_dropout] * options.discriminator_layers]
        sizes = [features, *[options.discriminator_width] * options.discriminator_layers, 1]
        self.layers: list[Linear] = []
        for inputs, outputs in pairwise(sizes):
            bound = options.discriminator_init or inputs**-0.5
            weight, bias = (
                OPTIMIZERS[options.optimizer](
                    torch.empty(shape).uniform_(-bound, bound, generator=random).to(device)
                )
                for shape in ((outputs, inputs), (outputs,))
            )
            room = min(inputs, outputs) // 6  # more waiting rows cost more than they save
            if options.optimizer == "sgd" and device.type == "cpu" and room >= 4 * options.batch_size:
                self.layers.append(DeferredLinear(weight, bias, self._dtype, room))
            else:
                self.layers.append(Linear(weight, bias, self._dtype))

    def forward(self, words: Tensor, noise: torch.Generator | None = None) -> Pass:
        """Dropout is drawn from `noise`, and is off without it."""
        hidden = words.to(self._dtype)
        inputs, masks = [], []
        for layer, dropout in zip(self.layers, self._dropouts, strict=True):
            mask = None
            if dropout and noise is not None:
                mask = torch.rand(hidden.shape, generator=noise).ge_(dropout).div_(1 - dropout).to(hidden)
                hidden = hidden * mask
            inputs.append(hidden)
            masks.append(mask)
            hidden = layer.forward(hidden)
            if layer is not self.layers[-1]:
                F.leaky_relu_(hidden, _SLOPE)
        return Pass(hidden[:, 0].float(), inputs, masks)

    def learn(self, seen: Pass, gradient: Tensor, rate: float) -> None:
        """One step, given the loss's gradient at the logits."""
        gradients = self._backward(seen, gradient)
        for layer, inputs, at_outputs in zip(self.layers, seen.inputs, gradients, strict=True):
            layer.learn(inputs, at_outputs, rate)

    def input_gradient(self, seen: Pass, gradient: Tensor) -> Tensor:
        """The gradient at the first `len(gradient)` words of a pass without dropout."""
        return self.layers[0].backward(self._backward(seen, gradient)[0]).float()

    def _backward(self, seen: Pass, gradient: Tensor) -> list[Tensor]:
        """The gradient at each layer's output."""
        gradients = [gradient[:, None].to(self._dtype)]
        for layer, inputs, mask in zip(
            self.layers[:0:-1], seen.inputs[:0:-1], seen.masks[:0:-1], strict=True
        ):
            below = layer.backward(gradients[-1])
            if mask is not None:
                below *= mask
            gradients.append(torch.ops.aten.leaky_relu_backward(below, inputs[: len(below)], _SLOPE, True))
        return gradients[::-1]

    def settle(self) -> None:
        for layer in self.layers:
            layer.settle()

    def state(self) -> list[Tensor]:
        return [tensor for layer in self.layers for tensor in (*layer.weight.state(), *layer.bias.state())]
