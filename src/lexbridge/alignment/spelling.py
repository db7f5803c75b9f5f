"""How alike two words are spelled, whatever their case, accents or alphabet."""

from __future__ import annotations

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein, Prefix
from rapidfuzz.process import cpdist

from lexbridge.alignment.space import Rows

LIKENESS_STEPS = 11  # tenths, with identical spelling as the last
LENGTH_CLASSES = 3  # a likeness between short words is more often chance
_LONGEST = 64  # characters compared


def plain(word: str) -> str:
    return (anyascii(word) or word).lower()


def twins(words: list[str], others: list[str]) -> Rows:
    """For each word, the first row of `others` with the same spelling, or else the same plain one, or -1."""
    exact = {word: row for row, word in enumerate(others)}
    alike = {plain(others[row]): row for row in reversed(range(len(others)))}
    return np.array([exact[w] if w in exact else alike.get(plain(w), -1) for w in words], dtype=np.int64)


def _spellings(words: list[str], rows: Rows) -> tuple[NDArray[np.object_], Rows]:
    used = np.flatnonzero(np.bincount(rows.ravel()))
    texts, lengths = np.empty(len(words), dtype=object), np.zeros(len(words), np.int64)
    texts[used] = spelled = [plain(words[row])[:_LONGEST] for row in used.tolist()]
    lengths[used] = [len(text) for text in spelled]
    return texts[rows], lengths[rows]


def likeness(words: list[str], rows: Rows, others: list[str], columns: Rows) -> tuple[Rows, Rows]:
    """The length class and the likeness step of each word `rows[i]` with each candidate `columns[i, j]`."""
    (left, left_lengths), (right, right_lengths) = _spellings(words, rows), _spellings(others, columns)
    pairs = np.repeat(left, columns.shape[1]).tolist(), right.ravel().tolist()
    total = sum(cpdist(*pairs, scorer=kind.normalized_similarity) for kind in (Indel, Levenshtein, Prefix))
    steps = (np.reshape(total, columns.shape) * ((LIKENESS_STEPS - 1) / 3) + 1e-4).astype(np.int64)
    longest = np.maximum(left_lengths[:, None], right_lengths)
    return (longest > 3).astype(np.int64) + (longest > 6), steps
