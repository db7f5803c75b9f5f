"""What spelling and frequency add to CSLS.

How much they count is learned from the alignment's own mutual pairs, with no reference: between unrelated
scripts, or rows in no order, they count for nothing.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from lexbridge.alignment.space import Floats, Rows

# Weights in log-odds, from a conditional logit on the training dictionaries of eight pairs of vectors.
_SHARPNESS_PER_MUTUAL_SHARE = 21.0
_LIKENESS_WEIGHT, _IDENTITY_WEIGHT = 1.5, 2.1
_FREQUENCY_WEIGHT = 0.2
_PRIOR_COUNT = 0.3


def log_rank(rows: Rows) -> Floats:
    """Stands for log frequency. The offset flattens the first few ranks, whose order is an accident."""
    return np.log(rows + 10, dtype=np.float32)


@dataclass(frozen=True)
class Reranker:
    mutual_share: float  # of the frequent words, those whose best translation points back
    frequency_weight: float
    spelling: list[list[float]] | None  # log-odds by length class and likeness step

    @property
    def sharpness(self) -> float:
        """Log-odds per unit of CSLS: the better the alignment, the more its own scores count."""
        return _SHARPNESS_PER_MUTUAL_SHARE * max(self.mutual_share, 0.25)

    def frequency_odds(self, rows: Rows, columns: Rows) -> Floats:
        gaps = log_rank(rows)[:, None] - log_rank(columns)
        return np.asarray(-self.frequency_weight * gaps**2, dtype=np.float32)

    def spelling_odds(self, words: list[str], rows: Rows, others: list[str], columns: Rows) -> Floats:
        if self.spelling is None:
            return np.zeros(columns.shape, np.float32)
        from lexbridge.alignment.spelling import likeness

        return np.array(self.spelling, np.float32)[likeness(words, rows, others, columns)]


def fit_frequency(rows: Rows, partners: Rows) -> float:
    """The weight of a gap in frequency rank, by how well ranks agree across the mutual pairs."""
    if len(rows) < 30:
        return 0.0
    correlation = np.nan_to_num(np.corrcoef(log_rank(rows), log_rank(partners))[0, 1])
    return _FREQUENCY_WEIGHT * float(np.clip(2 * correlation, 0, 1)) ** 2


def fit_spelling(words: list[str], rows: Rows, others: list[str], columns: Rows) -> list[list[float]]:
    """How much more often each likeness occurs in true pairs (the first column) than among the rest."""
    from lexbridge.alignment.spelling import LENGTH_CLASSES, LIKENESS_STEPS, likeness

    lengths, steps = likeness(words, rows, others, columns)
    true, false = np.zeros((2, LENGTH_CLASSES, LIKENESS_STEPS))
    np.add.at(true, (lengths[:, 0], steps[:, 0]), 1)
    np.add.at(false, (lengths[:, 1:], steps[:, 1:]), 1)
    by_chance = false * (true.sum(1, keepdims=True) + 1) / (false.sum(1, keepdims=True) + 1)
    odds = np.maximum.accumulate(np.log((true + _PRIOR_COUNT) / (by_chance + _PRIOR_COUNT)), axis=1)
    weights = np.array([_LIKENESS_WEIGHT] * (LIKENESS_STEPS - 1) + [_IDENTITY_WEIGHT])
    table: list[list[float]] = (odds * weights).round(4).tolist()
    return table
