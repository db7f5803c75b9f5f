"""The chance that a candidate is a right translation, judged without a reference."""

from __future__ import annotations

import numpy as np

from lexbridge.alignment.reranking import log_rank
from lexbridge.alignment.space import Floats, Rows

# A logistic regression on `signs`; `python -m benchmarks.confidence` fits it again.
WEIGHTS = (-0.13, 0.412, -0.536, 4.404, 0.231, 0.442, -0.28, 2.331)


def signs(
    odds: Floats, csls: Floats, rivalry: Floats, spelling: Floats, rows: Rows, mutual_share: float
) -> list[Floats | float]:
    """The inputs of the regression, for candidates with log-odds `odds` as translations of `rows`.

    `rivalry` is how much closer the candidate is to some other source word.
    """
    shifted = odds - odds.max(1, keepdims=True)
    log_share = np.maximum(shifted - np.log(np.exp(shifted).sum(1, keepdims=True)), -20)
    return [
        1.0,
        log_share,
        np.log(1.02 - np.exp(log_share)),
        np.clip(csls, -0.5, 0.5),
        np.minimum(rivalry, 0.3),
        spelling,
        np.minimum(log_rank(rows), 10)[:, None],
        mutual_share,
    ]


def confidence(inputs: list[Floats | float]) -> Floats:
    logit = sum(weight * sign for weight, sign in zip(WEIGHTS, inputs, strict=True))
    return np.asarray(1 / (1 + np.exp(-logit)), dtype=np.float32)
