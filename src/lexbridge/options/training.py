"""Options that every trainer takes."""

from __future__ import annotations

from dataclasses import dataclass

from lexbridge.options.base import ComputeOptions, TextOptions, option


@dataclass(frozen=True, kw_only=True)
class TokenOptions(TextOptions):
    lowercase: bool = option(False, "put the text in lower case", group="text")
    tokenized: bool = option(False, "the text is already tokenised: split it only at spaces", group="text")


@dataclass(frozen=True, kw_only=True)
class TrainOptions(ComputeOptions):
    """Training stops at the first of the three limits that is reached. They count across resumed runs."""

    epochs: float | None = option(None, "stop after this many passes over the text", low=0, group="budget")
    steps: int | None = option(None, "stop after this many updates", low=0, group="budget")
    minutes: float | None = option(None, "stop in time to end within this wall time", low=0, group="budget")
    validate_every: int | None = option(
        None, "updates between validations (default: a tenth of the budget)", low=1, group="budget"
    )

    @property
    def unlimited(self) -> bool:
        return self.epochs is None and self.steps is None and self.minutes is None
