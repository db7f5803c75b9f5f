"""The map's learning rate from epoch to epoch: decay, setbacks and stopping."""

from __future__ import annotations

from dataclasses import dataclass

from lexbridge.options.adversarial import AdversarialOptions


@dataclass
class Schedule:
    rate: float
    best: float | None = None  # criterion
    epoch: int = 0  # epochs played
    stale: int = 0  # epochs since the last gain or setback
    diverged: bool = False

    def record(self, criterion: float, options: AdversarialOptions) -> tuple[bool, bool]:
        """Count an epoch. Returns whether it is the best so far, and whether it is a setback."""
        self.epoch += 1
        self.rate *= options.rate_decay
        if self.best is None or criterion > self.best:
            self.best, self.stale = criterion, 0
            return True, False
        self.stale += 1
        worse = 1 - criterion > (1 - self.best) * (1 + options.tolerance)
        setback = worse or self.stale == options.patience
        if setback:
            self.rate *= options.rate_shrink
            self.stale = 0
        return False, setback

    def over(self, options: AdversarialOptions) -> bool:
        slowed = self.epoch > 0 and self.rate < options.stopping_rate
        return self.diverged or slowed or self.epoch >= options.epochs
