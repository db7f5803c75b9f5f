"""What the training loop needs from a model and its data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from torch import Tensor, nn
from torch.optim import Optimizer

Figures = dict[str, float]


class Task(ABC):
    """A task draws its randomness from the seed and the step, so that no random state has to be saved."""

    model: nn.Module
    optimizers: list[Optimizer]
    identity: dict[str, Any]  # what a resumed run must share with the first, by the name that a user knows
    criterion: str | None = None  # the figure of `validate` that the best model has lowest
    closing_validations, closing_seconds = 1.0, 0.0  # the work that is left after the last update

    @abstractmethod
    def backward(self, step: int, factor: float) -> Tensor:
        """Take the next batch, leave this process's gradients in place, and return its share of the loss.

        `factor` is the schedule's, for a task that updates some weights itself.
        """

    @abstractmethod
    def schedule(self, step: int, spent: float) -> float:
        """The factor on every learning rate, when the share `spent` of the budget is gone."""

    @abstractmethod
    def validate(self, step: int) -> Figures: ...

    @property
    @abstractmethod
    def epochs(self) -> float:
        """Passes over the data so far."""

    @abstractmethod
    def position(self) -> Any:
        """The place in the data, as JSON."""

    @abstractmethod
    def seek(self, position: Any) -> None: ...


def warm_then_linear(step: int, spent: float, warm_up: int) -> float:
    return min(1.0, (step + 1) / warm_up) * max(0.0, 1 - spent)
