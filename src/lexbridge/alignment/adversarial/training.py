"""A whole run: restarts one after another, the choice among them, and resuming."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from lexbridge import progress
from lexbridge.alignment.adversarial.arena import Arena
from lexbridge.alignment.adversarial.checkpoint import Checkpoint
from lexbridge.alignment.adversarial.restart import Restart
from lexbridge.alignment.adversarial.schedule import Schedule
from lexbridge.errors import InputError
from lexbridge.options.adversarial import AdversarialOptions
from lexbridge.training.curves import Curves

Monitor = Callable[[Tensor], dict[str, float]]


class Outcome(NamedTuple):
    matrix: Tensor  # the best map by the criterion, in the full spaces and not yet refined
    history: list[dict[str, float]]  # the figures of each epoch


class _Entry(NamedTuple):
    """What a finished restart leaves behind."""

    criterion: float
    matrix: Tensor
    translations: Tensor


class _Run:
    def __init__(self, arena: Arena, options: AdversarialOptions, initial: Tensor | None) -> None:
        self.arena, self.options, self.initial = arena, options, initial
        self.current = Restart(1, arena, options, initial)
        self.entries: list[
            _Entry
        ] = []  # of the restarts before the current one, which more epochs may extend
        self.history: list[dict[str, float]] = []

    def state(self) -> tuple[dict[str, Any], list[Tensor]]:
        record = {
            "restart": self.current.number,
            "schedule": asdict(self.current.schedule),
            "criteria": [entry.criterion for entry in self.entries],
            "history": self.history,
        }
        return record, [*(tensor for entry in self.entries for tensor in entry[1:]), *self.current.state()]

    def restore(self, record: dict[str, Any], tensors: list[Tensor]) -> None:
        saved = (tensor.to(self.current.best.device) for tensor in tensors)
        self.entries = [_Entry(criterion, next(saved), next(saved)) for criterion in record["criteria"]]
        self.history = record["history"]
        self.current = Restart(record["restart"], self.arena, self.options, self.initial)
        self.current.schedule = Schedule(**record["schedule"])
        for tensor, values in zip(self.current.state(), saved, strict=True):
            tensor.copy_(values)
        self.current.game.discriminator.settle()
        progress.log.info(
            "Resuming after epoch %d of restart %d", self.current.schedule.epoch, self.current.number
        )

    def epoch(self, monitor: Monitor | None, advance: progress.Advance) -> dict[str, float] | None:
        played = self.current.epoch(advance)
        if played is None:
            progress.log.warning("Restart %d diverged, and ends here", self.current.number)
            return None
        figures, matrix = played
        watched = monitor(self.arena.lift(matrix)) if monitor else {}
        for name, value in watched.items():
            if math.isfinite(value):
                figures.setdefault(name, float(value))
        self.history.append(figures)
        if self.options.restarts == 1:
            progress.log.info("Epoch %d: %s", figures["epoch"], _described(figures))
        return figures

    def standings(self) -> list[_Entry]:
        """Every restart that has a map to show, the current one last."""
        if self.current.schedule.best is None:
            return self.entries
        judged = self.current.trial()
        if self.options.restarts > 1:
            progress.log.info("Restart %d: criterion %.4f", self.current.number, judged.criterion)
        return [*self.entries, _Entry(judged.criterion, self.current.best, judged.translations)]


def _described(figures: dict[str, float]) -> str:
    shown = {name: value for name, value in figures.items() if name not in ("restart", "epoch")}
    return ", ".join(f"{name.replace('_', ' ')} {value:.4g}" for name, value in shown.items())


def _best(entries: list[_Entry]) -> _Entry:
    return max(entries, key=lambda entry: entry.criterion)


def _confirmed(entries: list[_Entry], agreement: float) -> bool:
    """Whether another restart found the best one's dictionary. Failures are each wrong in their own way."""
    if not entries or not agreement:
        return False
    best = _best(entries).translations
    return sum(float((entry.translations == best).float().mean()) >= agreement for entry in entries) > 1


def _draw(curves: Curves, figures: dict[str, float]) -> None:
    values = {name: value for name, value in figures.items() if name not in ("restart", "epoch")}
    curves.add(int(figures["epoch"]), values, f"restart-{figures['restart']}")


def train(
    x: Tensor,
    y: Tensor,
    options: AdversarialOptions,
    *,
    folder: Path | None = None,
    overwrite: bool = False,
    initial: Tensor | None = None,
    monitor: Monitor | None = None,
) -> Outcome:
    """Learn the map `x @ W` onto `y`. With a `folder`, log curves there, save checkpoints and resume.

    Every restart begins from `initial` where it is given. What `monitor` returns is only recorded.
    """
    if initial is not None:
        if initial.shape != (x.shape[1], y.shape[1]) or not initial.isfinite().all():
            needed = f"{x.shape[1]} × {y.shape[1]} finite numbers"
            raise InputError(f"the initial map does not fit these vectors, which need {needed}")
        initial = initial.to(x)
    run = _Run(Arena(x, y, options), options, initial)
    checkpoint = curves = None
    if folder is not None:
        checkpoint = Checkpoint(folder, options, x, y, initial)
        if overwrite:
            checkpoint.discard()
        elif saved := checkpoint.load():
            run.restore(*saved)
        curves = Curves(folder)
        for earlier in run.history:
            _draw(curves, earlier)

    with progress.task("Adversarial training", options.restarts * options.epochs) as advance:
        advance((run.current.number - 1) * options.epochs + run.current.schedule.epoch)
        while True:
            while not run.current.schedule.over(options):
                if (figures := run.epoch(monitor, advance)) and curves:
                    _draw(curves, figures)
                if checkpoint and checkpoint.due():
                    checkpoint.save(*run.state())
            advance(max(0, options.epochs - run.current.schedule.epoch))
            entries = run.standings()
            if run.current.number >= options.restarts or _confirmed(entries, options.restart_agreement):
                break
            run.entries, run.current = entries, Restart(run.current.number + 1, run.arena, options, initial)

    if not entries:
        if checkpoint:
            checkpoint.discard()  # it would refuse the remedy
        raise InputError("adversarial training diverged; lower --mapping-rate and --discriminator-rate")
    if checkpoint:
        checkpoint.save(*run.state())
    return Outcome(run.arena.lift(_best(entries).matrix), run.history)
