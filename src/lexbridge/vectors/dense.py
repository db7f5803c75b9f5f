"""Cosines for a few words in plain numpy, which is done before torch could be imported."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lexbridge.vectors.rows import Matrix

_SCORES_AT_ONCE = 1 << 23


def lengths_of(rows: Matrix) -> NDArray[np.float64]:
    """Summed in float64, where no float32 overflows or vanishes when squared."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float64)))


def unit(rows: Matrix) -> Matrix:
    """Rows at unit length. Zero rows stay zero."""
    limits = np.finfo(np.float32)
    return rows / lengths_of(rows).clip(limits.smallest_subnormal, limits.max).astype(np.float32)[:, None]


def score_blocks(queries: Matrix, keys: Matrix) -> Iterator[Matrix]:
    """`queries @ keys.T`, a few rows at a time."""
    step = max(1, _SCORES_AT_ONCE // len(keys))
    return (queries[start : start + step] @ keys.T for start in range(0, len(queries), step))


def mid_ranks(values: NDArray[np.number]) -> NDArray[np.float64]:
    """Each value's rank in rising order, from 1. Ties share their middle rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[inverse], dtype=np.float64)


def largest(scores: Matrix, k: int) -> tuple[NDArray[np.int64], Matrix]:
    """The columns and values of each row's k largest scores, best first."""
    columns = np.sort(np.argpartition(scores, -k, axis=1)[:, -k:])
    columns = np.take_along_axis(
        columns, np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable"), 1
    )
    return columns, np.take_along_axis(scores, columns, 1)
