"""The gradient loop: updates until the budget is spent, with validation, checkpoints and resume."""

from __future__ import annotations

import math
import signal
import time
from itertools import accumulate
from pathlib import Path
from typing import Any

from lexbridge import progress
from lexbridge.errors import InputError
from lexbridge.options.training import TrainOptions
from lexbridge.training import signals
from lexbridge.training.checkpoints import Checkpoints, State, pack, unpack
from lexbridge.training.curves import Curves
from lexbridge.training.task import Figures, Task
from lexbridge.training.team import Team

_VALIDATIONS = 10
_PATIENCE, _LEAST_GAIN = 8, 0.002
_TRAINING_PER_VALIDATION = 10  # a slow validation must not eat a budget of time
_SECONDS_BETWEEN_CHECKPOINTS = 60.0
_SECONDS_TO_END = 1.8  # writing the result, and leaving Python


class Diverged(InputError):
    """The loss stopped being a number. The task holds the last good weights, and `state` their history."""

    def __init__(self, step: int, state: State) -> None:
        super().__init__(
            f"the loss stopped being finite at step {step:,}, so training stopped; the checkpoints hold the "
            "last good state. Run again with a lower --learning-rate and --overwrite"
        )
        self.state = state


class Loop:
    """`began` is the `time.monotonic()` at which the user's command started."""

    def __init__(
        self, task: Task, options: TrainOptions, team: Team, folder: Path | None, began: float
    ) -> None:
        self._task, self._options, self._team, self._folder = task, options, team, folder
        self._checkpoints = Checkpoints(folder) if folder else None
        self._curves: Curves | None = None
        self._state, self._began, self._saved_at = State(), began, time.monotonic()
        self._best = self._last_good = b""
        self._rates = [group["lr"] for group in self._groups()]

    def _groups(self) -> list[dict[str, Any]]:
        return [group for each in self._task.optimizers for group in each.param_groups]

    def run(self, overwrite: bool) -> State:
        """Train, and leave the best weights in the task's model."""
        self._resume(overwrite)
        with (
            signals.deferred() as received,
            progress.task("Training", 1.0, shown=self._team.leads) as advance,
        ):
            if not self._state.history:
                self._validate()
            finite = self._train(received, advance)
            if finite and received:
                self._save()
                kept = "; run the same command to go on" if self._checkpoints else ""
                progress.log.warning("Stopped at step %s%s", f"{self._state.step:,}", kept)
        state = self._state
        if finite:
            state.finished = True
            finite = self._save() if state.history[-1]["step"] == state.step else self._validate()
        if kept_weights := self._team.from_leader(self._best or (b"" if finite else self._last_good)):
            unpack(kept_weights, self._task)
        if finite and not state.step:
            progress.log.warning("The budget allowed no update, so nothing was learned")
        if not finite:
            raise Diverged(state.step, state)
        return state

    def _resume(self, overwrite: bool) -> None:
        saved = self._checkpoints.latest(self._task, overwrite) if self._checkpoints else b""
        if saved := self._team.from_leader(saved):
            self._state, self._last_good = unpack(saved, self._task), saved
            self._best = self._checkpoints.best() if self._checkpoints else b""
            self._began -= self._state.seconds
            self._state.finished = False
            progress.log.info("Resuming from step %s", f"{self._state.step:,}")
        if self._folder:
            self._curves = Curves(self._folder)
            for figures in self._state.history:
                self._draw(figures)

    def _spent(self) -> float:
        """The share of the budget that is gone."""
        options, task = self._options, self._task
        if options.unlimited:
            return self._setbacks() / _PATIENCE
        closing = 1.3 * self._state.validation_seconds * task.closing_validations + task.closing_seconds
        seconds = None if options.minutes is None else 60 * options.minutes - closing - _SECONDS_TO_END
        used = (
            (self._state.step, options.steps),
            (self._task.epochs, options.epochs),
            (self._seconds(), seconds),
        )
        return max(amount / limit if limit > 0 else 1.0 for amount, limit in used if limit is not None)

    def _setbacks(self) -> int:
        """Validations that brought no real gain. With no limit given, they are what the budget counts."""
        figures = [
            each[name] for each in self._state.history if (name := self._task.criterion) in each and name
        ]
        return sum(
            now > best * (1 - _LEAST_GAIN)
            for best, now in zip(accumulate(figures, min), figures[1:], strict=False)
        )

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _train(self, received: list[int], advance: progress.Advance) -> bool:
        """Update until the budget is spent or a signal comes. False if the loss stops being finite."""
        state, every, before = self._state, self._options.validate_every, 0.0
        first = state.step
        while True:
            spent, stopped = self._team.highest(self._spent(), len(received))
            advance(min(spent, 1) - before)
            if stopped and not received:
                received.append(signal.SIGTERM)  # another process of the team was stopped
            if stopped or spent >= 1:
                return True
            due = state.step % every == 0 if every else int(spent * _VALIDATIONS) > int(before * _VALIDATIONS)
            before = spent
            if not every and self._options.minutes is not None:
                trained = self._seconds() - state.history[-1]["seconds"]
                due = due and trained > _TRAINING_PER_VALIDATION * state.validation_seconds
            if due and (every or state.step > first) and state.step > state.history[-1]["step"]:
                if not self._validate():
                    return False
            elif time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                self._save()
            if not self._update(spent):
                return False

    def _update(self, spent: float) -> bool:
        task, state = self._task, self._state
        factor = task.schedule(state.step, spent)
        loss = task.backward(state.step, factor)
        if self._team.size > 1:
            self._team.add_up([loss, *(p.grad for p in task.model.parameters() if p.grad is not None)])
        if not math.isfinite(value := float(loss)):
            return False
        for group, rate in zip(self._groups(), self._rates, strict=True):
            group["lr"] = rate * factor
        for optimizer in task.optimizers:
            optimizer.step()
        state.step += 1
        state.loss_sum += value
        return True

    def _sound(self) -> bool:
        return all(bool(tensor.sum().isfinite()) for tensor in self._task.model.state_dict().values())

    def _validate(self) -> bool:
        if not self._sound():
            return False
        task, state, began = self._task, self._state, time.monotonic()
        figures: Figures = {"step": state.step, "epochs": task.epochs, "seconds": self._seconds()}
        if state.history:
            figures["loss"] = state.loss_sum / (state.step - state.history[-1]["step"])
        best = False
        if self._team.leads:
            figures |= task.validate(state.step)
            if task.criterion:
                best = all(figures[task.criterion] <= earlier[task.criterion] for earlier in state.history)
            progress.log.info(
                ", ".join(
                    f"{name} {value:,.{0 if value % 1 == 0 else 3}f}" for name, value in figures.items()
                )
            )
        state.validation_seconds = time.monotonic() - began
        state.history.append(figures)
        state.loss_sum = 0.0
        self._draw(figures)
        return self._save(best)

    def _draw(self, figures: Figures) -> None:
        if self._curves:
            self._curves.add(int(figures["step"]), {n: value for n, value in figures.items() if n != "step"})

    def _save(self, best: bool = False) -> bool:
        if not self._sound():
            return False
        if self._team.leads:
            self._state.seconds = self._seconds()
            self._last_good = pack(self._task, self._state)
            self._best = self._last_good if best else self._best
            if self._checkpoints:
                self._checkpoints.save(self._last_good, self._state.step, best)
        self._saved_at = time.monotonic()
        return True
