"""Accuracy against a reference, by frequency and by confidence."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from lexbridge.alignment.evaluation import Answer

_RANKS = (0, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_CONFIDENCES = (0, 20, 40, 60, 80, 100)


class Band(NamedTuple):
    name: str
    words: int
    p_at_1: float
    p_at_10: float
    confidence: float  # the mean, in percent like the others


def _bands(
    answers: Sequence[Answer],
    edges: Sequence[int],
    key: Callable[[Answer], float],
    name: Callable[[int, int], str],
) -> Iterator[Band]:
    for low, high in pairwise(edges):
        if members := [answer for answer in answers if low <= key(answer) < high]:
            figures = ((answer.rank == 1, answer.rank <= 10, answer.confidence) for answer in members)
            means = (100 * fmean(column) for column in zip(*figures, strict=True))
            yield Band(name(low, high), len(members), *means)


def by_frequency(answers: Sequence[Answer], vocabulary: int) -> list[Band]:
    edges = [*(rank for rank in _RANKS if rank < vocabulary), vocabulary]
    return list(_bands(answers, edges, lambda answer: answer.row, lambda low, high: f"{low + 1:,}–{high:,}"))


def by_confidence(answers: Sequence[Answer]) -> list[Band]:
    # Certainty belongs to the top band.
    return list(_bands(answers, _CONFIDENCES, lambda a: min(100 * a.confidence, 99), "{}–{}%".format))
