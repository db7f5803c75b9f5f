"""Run the training loop on a translator, with settings that a resumed run keeps."""

from __future__ import annotations

import json
import math
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from lexbridge import runtime
from lexbridge.options.translation import TranslatorOptions
from lexbridge.progress import log
from lexbridge.training.checkpoints import Checkpoints
from lexbridge.training.loop import Diverged, Loop
from lexbridge.training.team import Team
from lexbridge.translation import networks
from lexbridge.translation.batches import Pairs
from lexbridge.translation.material import Text
from lexbridge.translation.model import Model
from lexbridge.translation.settings import LEAST_STEPS, MOST_PASSES, Settings, choose
from lexbridge.translation.task import Translating

_SETTINGS = "the settings"
_BYTES_IN_A_TOKEN = 4.5
_CLOSING_SECONDS, _LEAST_BETWEEN_VALIDATIONS = 0.3, 200


def settled(
    text: Text,
    start: Model | None,
    identity: dict[str, Any],
    options: TranslatorOptions,
    team: Team,
    folder: Path | None,
    overwrite: bool,
) -> Settings:
    """The settings of the run that is being resumed, whatever its budget was, or else new ones."""
    earlier = Checkpoints(folder).identity(overwrite) if folder else {}
    if _SETTINGS in earlier and all(earlier.get(name) == value for name, value in identity.items()):
        values = earlier[_SETTINGS]
    else:
        size = sum(len(sentence.encode()) for side in text for sentence in side) / 2 / _BYTES_IN_A_TOKEN
        values = asdict(choose(options, size, _speed(team), fine_tunes=start is not None))
    identity[_SETTINGS] = json.loads(team.from_leader(json.dumps(values).encode()))
    return Settings(**identity[_SETTINGS])


def _speed(team: Team) -> float:
    """Roughly how many times faster this is than two CPU cores with bfloat16."""
    if team.device.type == "cuda":
        return 8.0 * team.size
    precision = 1.0 if runtime.Hardware.of(team.device).rough == torch.bfloat16 else 0.4
    return float(precision * (team.size * torch.get_num_threads() / 2) ** 0.7)


def budget(
    options: TranslatorOptions, settings: Settings, pairs: Pairs, validated: bool
) -> TranslatorOptions:
    in_a_pass = max(1.0, (1 + options.two_way) * len(pairs.targets.values) / settings.batch_tokens)
    if options.unlimited and validated:
        return replace(options, validate_every=options.validate_every or min(max(round(in_a_pass), 50), 1000))
    if options.steps is None and options.epochs is None:
        options = replace(options, epochs=max(MOST_PASSES, LEAST_STEPS / in_a_pass))
    if (
        options.minutes is None and not options.validate_every
    ):  # in a short run, ten would take most of the time
        steps = min(options.steps or math.inf, (options.epochs or math.inf) * in_a_pass, 1e9)
        return replace(options, validate_every=max(_LEAST_BETWEEN_VALIDATIONS, math.ceil(steps / 10)))
    return options


def fit(
    model: Model,
    task: Translating,
    settings: Settings,
    options: TranslatorOptions,
    team: Team,
    folder: Path | None,
    overwrite: bool,
    began: float,
) -> tuple[dict[str, Any], Diverged | None]:
    """Leave the best weights in the model. Returns its metrics and history, and the error if it diverged."""
    sizes = sum(weight.numel() for weight in task.model.parameters()), len(model.sides[1].vocabulary)
    layers = settings.encoder_layers, settings.decoder_layers, settings.dim
    log.info(
        "A %s of %s + %s layers of %s units: %s weights, %s tokens",
        options.arch,
        *layers,
        *(f"{n:,}" for n in sizes),
    )
    task.closing_seconds += _CLOSING_SECONDS
    failure = None
    try:
        state = Loop(task, options, team, folder, began).run(overwrite)
    except Diverged as diverged:
        state, failure = diverged.state, diverged
    model.weights = networks.weights_of(task.model)
    if not team.leads:
        return {}, failure
    best = min(reversed(state.history), key=lambda figures: figures.get(task.criterion or "", 0))
    if state.step and not best["step"] and not failure:
        log.warning("No update did better than the first weights; lower --learning-rate, or train for longer")
    metrics = {name: value for name, value in best.items() if name.endswith(("bleu", "valid_loss"))}
    metrics |= {"best_step": best["step"], "steps": state.step, "epochs": round(task.epochs, 2)}
    return {
        "metrics": metrics | {"seconds": round(state.seconds, 2)},
        "history": {"training": state.history},
    }, failure
