"""A word's nearest words in its own language."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from lexbridge.dictionary import WordIndex
from lexbridge.options.vectors import NeighborOptions
from lexbridge.vectors.dense import largest, lengths_of, score_blocks, unit
from lexbridge.vectors.table import Vectors


def neighbors(
    vectors: Any, words: Iterable[str], k: int = 10, **options: Any
) -> list[list[tuple[str, float]]]:
    """For each word, the k others with the highest cosine. An unknown word or a zero vector has none."""
    chosen = NeighborOptions.resolve({"k": k, **options})
    table = Vectors.coerce(vectors, chosen.max_words, chosen.encoding)
    index, lengths = WordIndex(table.words), lengths_of(table.array).astype(np.float32)
    asked = [index.find(word) for word in ([words] if isinstance(words, str) else words)]
    rows = [row for row in dict.fromkeys(asked) if row is not None and lengths[row]]
    found: dict[int | None, list[tuple[str, float]]] = {}
    for block in score_blocks(unit(table.array[rows]), table.array):
        cosines = np.divide(block, lengths, out=np.full_like(block, -np.inf), where=lengths > 0)
        own = rows[len(found) : len(found) + len(block)]
        cosines[np.arange(len(own)), own] = -np.inf
        for row, columns, scores in zip(own, *largest(cosines, min(chosen.k, len(table))), strict=True):
            found[row] = [
                (table.words[c], float(s)) for c, s in zip(columns, scores, strict=True) if s > -np.inf
            ]
    return [found.get(row, []) for row in asked]
