"""Start a word-level model's embeddings from word vectors."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lexbridge.dictionary import WordIndex
from lexbridge.progress import log
from lexbridge.translation.model import Model
from lexbridge.translation.tokens import RESERVED
from lexbridge.vectors import Vectors

_DEVIATION = 0.6  # of the words that the vectors lack


def start_from_vectors(model: Model, side: str, vectors: Vectors, seed: int) -> float:
    """Fill the table of `side`, which is source or target, and return the percentage of words found."""
    vocabulary, index = model.sides[side == "target"].vocabulary, WordIndex(vectors.words)
    table = np.random.default_rng([seed, 5, side == "target"]).normal(
        0, _DEVIATION, (len(vocabulary), vectors.dim)
    )
    words = range(len(RESERVED), len(vocabulary))
    rows = {token: row for token in words if (row := index.find(vocabulary.shown(token))) is not None}
    table[list(rows)] = vectors.array[list(rows.values())]
    coverage = 100 * len(rows) / max(1, len(words))
    tell = log.info if coverage >= 50 else log.warning
    tell("The %s vectors cover %.1f%% of %s words", side, coverage, f"{len(words):,}")
    # The network multiplies its embeddings by this root, so it reads the vectors as they were given.
    model.weights[f"{side}_table"] = (table / vectors.dim**0.5).astype(np.float32)
    model.shape = replace(model.shape, **{f"{side}_table": table.shape})  # type: ignore[arg-type]
    return round(coverage, 1)
