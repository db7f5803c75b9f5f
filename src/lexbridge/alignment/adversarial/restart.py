"""One game from one start, and the best map that it has reached."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from lexbridge import progress, runtime
from lexbridge.alignment.adversarial.arena import Arena
from lexbridge.alignment.adversarial.criterion import Judgement, judge
from lexbridge.alignment.adversarial.game import Game
from lexbridge.alignment.adversarial.refinement import refinements
from lexbridge.alignment.adversarial.schedule import Schedule
from lexbridge.alignment.solvers import procrustes
from lexbridge.options.adversarial import AdversarialOptions

_STREAM = 1710  # keeps these draws apart from other methods'


def first_map(rows: int, columns: int, start: str, random: torch.Generator) -> Tensor:
    if start == "identity":
        return torch.eye(rows, columns)
    return procrustes(torch.eye(rows), torch.randn(rows, columns, generator=random))


class Restart:
    def __init__(
        self, number: int, arena: Arena, options: AdversarialOptions, initial: Tensor | None
    ) -> None:
        self.number, self._arena, self._options = number, arena, options
        x, y = arena.sampled
        random = runtime.generator(options.seed, _STREAM, number, 0)
        if initial is None:
            matrix = first_map(x.shape[1], y.shape[1], options.start, random).to(x.device)
        else:
            matrix = arena.lower(initial)
        self.game, self.best = Game(x, y, matrix, options, random), matrix.clone()
        # A given map competes with the epochs, so that training cannot make it worse.
        self.schedule = Schedule(options.mapping_rate, None if initial is None else self._criterion())

    def _criterion(self) -> float:
        return judge(*self._arena.judged, self.game.matrix, self._options.criterion).criterion

    def epoch(self, advance: progress.Advance) -> tuple[dict[str, float], Tensor] | None:
        """Play and judge one epoch. Returns its figures and its map, or None if the game blew up."""
        options, schedule, rate = self._options, self.schedule, self.schedule.rate
        # A stream for each epoch leaves no random state to save.
        random = runtime.generator(options.seed, _STREAM, self.number, schedule.epoch + 1)
        losses = self.game.epoch(rate, random, advance)
        matrix = self.game.matrix.clone()
        if not math.isfinite(sum(losses) + float(matrix.square().sum())):
            schedule.diverged = True
            return None
        criterion = self._criterion()
        gain, setback = schedule.record(criterion, options)
        if gain:
            self.best.copy_(matrix)
        elif setback and options.roll_back:
            self.game.matrix.copy_(self.best)
        return {
            "restart": self.number,
            "epoch": schedule.epoch,
            "discriminator_loss": losses[0],
            "mapping_loss": losses[1],
            "criterion": criterion,
            "rate": rate,
        }, matrix

    def trial(self) -> Judgement:
        """The best map's worth after a short refinement, which sets good and bad restarts far apart."""
        options = self._options
        tried = refinements(*self._arena.judged, self.best, options.trial_refinements, options.criterion)
        return max((judged for _, judged in tried), key=lambda judged: judged.criterion)

    def state(self) -> list[Tensor]:
        return [self.best, *self.game.state()]
