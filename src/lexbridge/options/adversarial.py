"""Settings of the adversarial method. The defaults are the `fast` preset."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

from lexbridge.options.base import ComputeOptions, option

_option = partial(option, group="adversarial")


@dataclass(frozen=True, kw_only=True)
class AdversarialOptions(ComputeOptions):
    refinements: int | None = option(
        None, "rounds of refinement, for the procrustes and adversarial methods; 0 for none", low=0
    )
    refinement_words: int = option(4000, "most frequent words that refinement pairs up", low=2)

    refine_by: str = _option(
        "self-learning", "how the best map is refined", choices=("procrustes", "self-learning")
    )
    sampled_from: int = _option(4000, "most frequent words that the game is played on", low=2)
    components: int = _option(80, "principal components that it is played in; 0 for the raw vectors", low=0)
    whitening: float = _option(0.15, "how far those components are whitened, from 0 to 1", low=0, high=1)
    start: str = _option("random", "the first map", choices=("identity", "random"))

    discriminator_layers: int = _option(1, "hidden layers of the discriminator", low=1, high=16)
    discriminator_width: int = _option(256, "units in each hidden layer", low=1, high=16384)
    discriminator_init: float = _option(
        0.0, "its weights start uniform within plus or minus this; 0 for 1/sqrt(inputs)", low=0
    )
    rank_input: float = _option(0.2, "weight of log frequency rank among its inputs; 0 for none", low=0)
    input_dropout: float = _option(0.2, "dropout on its input", low=0, high=0.99)
    hidden_dropout: float = _option(0.0, "dropout on its hidden layers", low=0, high=0.99)
    smoothing: float = _option(0.1, "label smoothing", low=0, high=0.49)
    smoothed_labels: str = _option("both", "the labels that are smoothed", choices=("both", "target"))
    discriminator_steps: int = _option(1, "discriminator steps for each mapping step", low=1)

    mapping_loss: str = _option(
        "source", "the words that enter the mapping's loss", choices=("both", "source")
    )
    beta: float = _option(0.5, "pull of the map toward orthogonality after each step", low=0, high=0.5)
    batch_size: int = _option(96, "words of each language in a step", low=1, high=65536)
    optimizer: str = _option("sgd", "optimiser of both players", choices=("sgd", "adam"))
    mapping_rate: float = _option(2.7, "learning rate of the map", low=0)
    longest_step: float = _option(1.0, "cap on the map's rate times its gradient's norm; 0 for none", low=0)
    discriminator_rate: float = _option(2.5, "learning rate of the discriminator", low=0)

    epoch_size: int = _option(96_000, "source words in the mapping steps of one epoch", low=1)
    epochs: int = _option(8, "most epochs of one restart", low=1)
    rate_decay: float = _option(0.95, "factor on the map's rate after each epoch", low=0, high=1)
    rate_shrink: float = _option(1.0, "factor on the map's rate after a setback", low=0, high=1)
    tolerance: float = _option(
        0.0, "a setback is an epoch whose distance, 1 - criterion, exceeds the best by this share", low=0
    )
    patience: int = _option(0, "this many epochs without gain are a setback too; 0 for never", low=0)
    roll_back: bool = _option(False, "go back to the best map after a setback")
    stopping_rate: float = _option(0.0, "stop when the map's rate falls below this", low=0)

    criterion: str = _option("cosine", "mean similarity that picks the best map", choices=("cosine", "csls"))
    criterion_words: int = _option(2000, "most frequent words that it is measured on", low=2)
    restarts: int = _option(16, "most games to play, each from a new start", low=1)
    trial_refinements: int = _option(10, "restarts are compared after this many rounds of refinement", low=0)
    restart_agreement: float = _option(
        0.2,
        "stop once another restart shares this much of the best one's dictionary; 0 for never",
        low=0,
        high=1,
    )


_PAPER: dict[str, Any] = {
    "refine_by": "procrustes",
    "refinements": 5,
    "refinement_words": 10_000,
    "sampled_from": 50_000,
    "components": 0,
    "start": "identity",
    "discriminator_layers": 2,
    "discriminator_width": 2048,
    "rank_input": 0.0,
    "input_dropout": 0.1,
    "smoothing": 0.2,
    "discriminator_steps": 1,
    "mapping_loss": "both",
    "beta": 0.01,
    "batch_size": 32,
    "optimizer": "sgd",
    "mapping_rate": 0.1,
    "longest_step": 0.0,
    "discriminator_rate": 0.1,
    "epoch_size": 1_000_000,
    "epochs": 5,
    "rate_decay": 0.95,
    "rate_shrink": 0.5,
    "criterion_words": 10_000,
    "restarts": 1,
    "trial_refinements": 0,
}

ADVERSARIAL_PRESETS: dict[str, dict[str, Any]] = {
    "fast": {},
    "paper": _PAPER,
    "muse": _PAPER
    | {
        "refinement_words": 15_000,
        "sampled_from": 75_000,
        "smoothing": 0.1,
        "discriminator_steps": 5,
        "beta": 0.001,
        "rate_decay": 0.98,
        "stopping_rate": 1e-6,
    },
    "compact": _PAPER
    | {
        "refinements": 1,
        "start": "random",
        "discriminator_layers": 1,
        "discriminator_init": 0.1,
        "smoothed_labels": "target",
        "mapping_loss": "source",
        "beta": 0.0001,
        "batch_size": 64,
        "epoch_size": 50_000,
        "epochs": 100,
        "rate_decay": 0.99,
        "tolerance": 0.03,
        "patience": 8,
        "roll_back": True,
        "stopping_rate": 0.005,
    },
}

REFINEMENTS = 18  # of the `fast` preset, where `refinements` is None
