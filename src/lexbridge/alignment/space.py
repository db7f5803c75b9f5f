"""One language's words in the space that it shares with another."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexbridge.dictionary import WordIndex
from lexbridge.errors import InputError
from lexbridge.vectors import Vectors
from lexbridge.vectors.dense import unit

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]

_BLOCK = 4096


def centre_of(array: Floats) -> Floats:
    """The mean of the rows at unit length."""
    sums = [unit(array[start : start + _BLOCK]).sum(0) for start in range(0, len(array), _BLOCK)]
    return np.asarray(np.sum(sums, axis=0) / len(array), dtype=np.float32)


def normalised(array: Floats, centre: Floats, matrix: Floats | None = None) -> Floats:
    """Unit length, centred, then mapped by `matrix` if there is one, and unit length again."""
    result = np.empty((len(array), len(centre) if matrix is None else matrix.shape[1]), np.float32)
    for start in range(0, len(array), _BLOCK):
        centred = unit(array[start : start + _BLOCK]) - centre
        result[start : start + _BLOCK] = unit(centred if matrix is None else centred @ matrix)
    return result


@dataclass(frozen=True, eq=False)
class Space:
    language: str
    vectors: Vectors  # mapped, at unit length
    centre: Floats
    matrix: Floats

    @classmethod
    def of(cls, language: str, original: Vectors, centre: Floats, matrix: Floats) -> Space:
        return cls(
            language, Vectors(original.words, normalised(original.array, centre, matrix)), centre, matrix
        )

    def project(self, array: Floats) -> Floats:
        """One more vector of this language's original space, or rows of them, in the shared space."""
        array, dim = np.asarray(array, np.float32), len(self.centre)
        if array.shape[-1:] != (dim,):
            raise InputError(
                f"project takes vectors of {dim} dimensions, not an array of shape {array.shape}"
            )
        mapped = normalised(array.reshape(-1, dim), self.centre, self.matrix)
        return mapped.reshape(*array.shape[:-1], mapped.shape[1])

    @property
    def words(self) -> list[str]:
        return self.vectors.words

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)
