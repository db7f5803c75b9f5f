"""Correlation of cosines with word-similarity ratings, within a language or across two."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from lexbridge.dictionary import Ratings, WordIndex
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.vectors import Vectors
from lexbridge.vectors.dense import mid_ranks, unit


@dataclass(frozen=True)
class Correlation:
    spearman: float
    pearson: float
    coverage: float  # percent of the rated pairs whose words were both found
    pairs: int
    languages: str  # where the first and the second word were looked up

    def record(self) -> dict[str, Any]:
        return asdict(self)


def correlate(ratings: Ratings, sides: list[tuple[str, Vectors]]) -> Correlation:
    """Correlate in the language, or ordered pair of languages, that holds the most of the rated pairs."""
    indexes = [WordIndex(vectors.words) for _, vectors in sides]

    def found(first: int, second: int) -> list[tuple[int, int, float]]:
        rows = ((indexes[first].find(a), indexes[second].find(b), rating) for a, b, rating in ratings.rows)
        return [(a, b, rating) for a, b, rating in rows if a is not None and b is not None]

    readings = {(a, b): found(a, b) for a in range(len(sides)) for b in range(len(sides))}
    # Large vocabularies hold many foreign words, but far down: count a pair by how frequent its words are.
    first, second = max(
        readings, key=lambda key: sum(1 / np.log(max(a, b) + 100) ** 2 for a, b, _ in readings[key])
    )
    pairs = readings[first, second]
    if len(pairs) < 3:
        message = (
            f"only {len(pairs)} of the {len(ratings):,} rated pairs are in the vectors; check the languages"
        )
        raise InputError(message, ratings.origin)
    left, right, rated = (np.array(column) for column in zip(*pairs, strict=True))
    cosines = (unit(sides[first][1].array[left]) * unit(sides[second][1].array[right])).sum(
        1, dtype=np.float64
    )
    if not np.ptp(rated) or not np.ptp(cosines):
        raise InputError(
            "the ratings or the cosines are all equal, so they have no correlation", ratings.origin
        )
    return Correlation(
        spearman=float(np.corrcoef(mid_ranks(cosines), mid_ranks(rated))[0, 1]),
        pearson=float(np.corrcoef(cosines, rated)[0, 1]),
        coverage=100 * len(pairs) / len(ratings),
        pairs=len(pairs),
        languages=sides[first][0] if first == second else f"{sides[first][0]}-{sides[second][0]}",
    )


def evaluate_similarity(
    vectors: Vectors | Location, ratings: Location, encoding: str = "utf-8-sig"
) -> Correlation:
    """How well the cosines of one set of vectors follow a file of ratings."""
    rated = Ratings.load(ratings, encoding)
    return correlate(rated, [("one language", Vectors.coerce(vectors, encoding=encoding))])
