"""Measure two mapped spaces against each other once, so that a lookup is one matrix-vector product."""

from __future__ import annotations

import numpy as np
import torch

from lexbridge import runtime
from lexbridge.alignment.reranking import Reranker, fit_frequency, fit_spelling
from lexbridge.alignment.retrieval import SHORTLIST, Link, Surroundings
from lexbridge.alignment.space import Space
from lexbridge.alignment.spelling import twins
from lexbridge.options.alignment import AlignOptions
from lexbridge.search import csls_top_k, pair_scores, top_k

_STUDIED = 8000  # frequent words whose mutual pairs teach the reranker
_FIRST_ALSO_RAN = 10  # candidates above this place are too often right, or forms of the right word


def link(source: Space, target: Space, options: AlignOptions, device: torch.device) -> Link:
    x, y = (runtime.tensor(space.vectors.array, device) for space in (source, target))
    from_x, from_y = top_k(x, y, options.csls_k).scores, top_k(y, x, options.csls_k).scores

    rows = torch.arange(min(_STUDIED, len(x)), device=device)
    columns = csls_top_k(x[rows], y, SHORTLIST, from_x[rows].mean(1), from_y.mean(1)).indices
    mutual = (pair_scores(x, rows, y, columns[:, 0]) >= from_y[columns[:, 0], 0] - 1e-5).cpu().numpy()
    sure, shortlists = np.flatnonzero(mutual), columns.cpu().numpy()[mutual]
    spelling = None
    if options.spelling and len(sure):
        compared = np.column_stack([shortlists[:, 0], shortlists[:, _FIRST_ALSO_RAN:]])
        spelling = fit_spelling(source.words, sure, target.words, compared)
    # A small target vocabulary has partners for only that many words.
    share = float(mutual[: min(_STUDIED // 2, len(y))].mean())

    def surroundings(cosines: torch.Tensor, words: list[str], others: list[str]) -> Surroundings:
        twin = twins(words, others) if options.spelling else np.full(len(words), -1, np.int64)
        return Surroundings(cosines.mean(1).cpu().numpy(), cosines[:, 0].cpu().numpy().copy(), twin)

    return Link(
        surroundings(from_x, source.words, target.words),
        surroundings(from_y, target.words, source.words),
        Reranker(share, fit_frequency(sure, shortlists[:, 0]), spelling),
    )
