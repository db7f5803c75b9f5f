"""The three networks, behind one interface."""

from __future__ import annotations

import numpy as np
import torch

from lexbridge.translation.model import Model, Shape, Weights
from lexbridge.translation.networks.base import Network
from lexbridge.translation.networks.gru import Recurrent
from lexbridge.translation.networks.transformer import Transformer


def build(shape: Shape, seed: int = 0) -> Network:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return Transformer(shape) if shape.arch == "transformer" else Recurrent(shape)


def restored(model: Model, seed: int = 0) -> Network:
    """The model's network. Weights that the model lacks so far are drawn afresh."""
    network = build(model.shape, seed)
    network.load_state_dict(network.state_dict() | {n: torch.tensor(w) for n, w in model.weights.items()})
    return network


def weights_of(network: torch.nn.Module) -> Weights:
    return {name: np.array(tensor.cpu().numpy()) for name, tensor in network.state_dict().items()}
