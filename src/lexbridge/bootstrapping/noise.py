"""Noise on a source sentence, so that a model learns to mend order and gaps (Lample et al. 2018, 2.3)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexbridge.text.ragged import Ragged


def noisy(
    text: Ragged, continues: NDArray[np.bool_], drop: float, reach: float, rng: np.random.Generator
) -> Ragged:
    """Words are dropped, and moved by less than `reach` places. `continues` marks tokens inside a word."""
    first = text.places == 0
    word = np.cumsum(first | ~continues[text.values]) - 1
    words = int(word.max(initial=-1)) + 1
    kept = rng.random(words) >= drop
    kept[word[first]] |= np.bincount(text.owners, kept[word], len(text))[text.lengths > 0] == 0
    order = np.lexsort(((np.arange(words) + reach * rng.random(words))[word], text.owners))
    return Ragged(text.values[order], text.lengths).repeated(kept[word][order].astype(np.int64))
