"""Log-rank: the mean natural log of the true last word's rank among all words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexbridge import progress, runtime
from lexbridge.files import Location, atomic_write
from lexbridge.language_model.networks import Network
from lexbridge.text.encoded import Ids
from lexbridge.vectors.dense import mid_ranks

_BEST = 10


class Ranked(NamedTuple):
    ranks: NDArray[np.float64]
    scores: NDArray[np.float32]  # of the true words
    best: NDArray[np.int64]  # (windows, k)


@dataclass(frozen=True)
class LogRank:
    log_rank: float
    standard_error: float
    frequency_log_rank: float  # of a model that only knows how frequent each word is
    windows: int

    def record(self) -> dict[str, Any]:
        return dict(vars(self))


def middle_ranks(scores: Tensor, true: Tensor) -> Tensor:
    """From 1. Ties share their middle rank, so that a constant model ranks badly."""
    below_less_above = (true[:, None] - scores).sign_().sum(1).double()
    return (scores.shape[1] + 1 - below_less_above) / 2


def rank(network: Network, windows: Ids, best: int = 0) -> Ranked:
    on_device = runtime.tensor(windows, network.embeddings.device).long()
    # Small results that are kept between large blocks would fragment the heap, by gigabytes.
    best = min(best, len(network.embeddings))
    ranks, true = (on_device.new_empty(len(windows), dtype=kind) for kind in (torch.float64, torch.float32))
    leaders, rows = on_device.new_empty(len(windows), best), slice(0, 0)
    with progress.task("Ranking", len(windows), shown=len(windows) > 5000) as advance:
        for scores in network.all_scores(on_device[:, :-1]):
            rows = slice(rows.stop, rows.stop + len(scores))
            true[rows] = scores.gather(1, on_device[rows, -1:])[:, 0]
            ranks[rows], leaders[rows] = middle_ranks(scores, true[rows]), scores.topk(best).indices
            advance(len(scores))
    return Ranked(*(part.detach().cpu().numpy() for part in (ranks, true, leaders)))


def log_rank(
    network: Network,
    windows: Ids,
    words: list[str],
    counts: NDArray[np.int64],
    details: Location | None = None,
) -> LogRank:
    """Score the windows, and write a row on each to `details` if that is given."""
    ranked = rank(network, windows, 0 if details is None else _BEST)
    logs = np.log(ranked.ranks)
    if details is not None:
        with atomic_write(details) as stream:
            stream.writelines(row.encode(errors="replace") for row in _rows(windows, ranked, words))
    by_frequency = np.log(mid_ranks(-counts)[windows[:, -1]])
    return LogRank(
        float(logs.mean()), float(logs.std() / len(logs) ** 0.5), float(by_frequency.mean()), len(logs)
    )


def _rows(windows: Ids, ranked: Ranked, words: list[str]) -> Iterator[str]:
    yield "context\tword\trank\tlog_rank\tbest_words\n"
    for (*context, last), place, best in zip(
        windows.tolist(), ranked.ranks, ranked.best.tolist(), strict=True
    ):
        before, leaders = (" ".join(words[number] for number in numbers) for numbers in (context, best))
        yield f"{before}\t{words[last]}\t{place:.10g}\t{np.log(place):.4f}\t{leaders}\n"
