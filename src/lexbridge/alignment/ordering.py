"""Whether rows run from frequent to rare words, and a guess at that order where they do not.

Only the vectors are consulted. In most kinds, a word's frequency shows in its vector's length and in its
angle to the mean.
"""

from __future__ import annotations

import numpy as np

from lexbridge.alignment.space import Floats, Rows
from lexbridge.vectors.dense import lengths_of

_LEAST_TREND = 0.1
_ROWS_TO_TELL = 500


def guessed_order(array: Floats, centre: Floats) -> Rows | None:
    """None where the rows show a trend, as those in frequency order do."""
    if len(array) < _ROWS_TO_TELL:
        return None
    lengths = lengths_of(array)
    centrality = array @ centre / lengths
    place = np.arange(len(array))
    trends = [
        np.corrcoef(place, sign)[0, 1] for sign in (lengths, centrality) if np.ptp(sign) > 1e-4 * sign.max()
    ]
    if any(abs(trend) >= _LEAST_TREND for trend in trends):
        return None
    return np.argsort(centrality, kind="stable")  # rare words huddle around the mean
