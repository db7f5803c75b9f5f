"""Many sentences of numbers in one array."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]


class Ragged:
    def __init__(self, values: Numbers, lengths: Numbers) -> None:
        self.values, self.lengths = values, lengths
        self.starts: Numbers = lengths.cumsum() - lengths

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> Ragged:
        lengths = np.fromiter(map(len, sentences), np.int64)
        return cls(np.fromiter(chain.from_iterable(sentences), np.int32), lengths)

    @classmethod
    def joined(cls, parts: Sequence[Ragged]) -> Ragged:
        return cls(np.concatenate([p.values for p in parts]), np.concatenate([p.lengths for p in parts]))

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def owners(self) -> Numbers:
        """The sentence of each value."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def places(self) -> Numbers:
        """The place of each value in its sentence."""
        return np.arange(len(self.values)) - np.repeat(self.starts, self.lengths)

    def take(self, rows: Numbers) -> Ragged:
        taken = Ragged(self.values[:0], self.lengths[rows])
        moved = np.repeat(self.starts[rows] - taken.starts, taken.lengths)
        taken.values = self.values[moved + np.arange(len(moved))]
        return taken

    def repeated(self, times: Numbers) -> Ragged:
        """Each value as many times as `times` says, which may be none."""
        lengths = np.bincount(self.owners, times, len(self)).astype(np.int64)
        return Ragged(np.repeat(self.values, times), lengths)

    def padded(self, filler: int) -> NDArray[np.int64]:
        grid = np.full((len(self), int(self.lengths.max(initial=0))), filler, np.int64)
        grid[self.owners, self.places] = self.values
        return grid

    def tolist(self) -> list[list[int]]:
        values = self.values.tolist()
        return [values[a : a + n] for a, n in zip(self.starts.tolist(), self.lengths.tolist(), strict=True)]
