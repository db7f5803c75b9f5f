"""What turns single sentences into their best translations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from lexbridge.options.translation import EngineOptions
from lexbridge.translation.spans import Reading


class Translation(NamedTuple):
    text: str
    score: float  # the mean log-probability of its tokens


class Engine(Protocol):
    @property
    def reading(self) -> Reading: ...

    def search(self, sentences: Sequence[str], n: int, options: EngineOptions) -> list[list[Translation]]:
        """From one to n translations of each sentence, best first."""
