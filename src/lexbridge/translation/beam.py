"""Beam search over a batch. Greedy search is width 1."""

from __future__ import annotations

import math
from typing import Protocol

import torch
from torch import Tensor

Hypothesis = tuple[float, list[int]]  # the mean score of its steps, the end included, and its choices


class Decoder(Protocol):
    """It begins with one hypothesis for each sentence."""

    def scores(self, previous: Tensor | None) -> Tensor:
        """The log-probability of each next choice, after the choice last made. Choice 0 is the end."""

    def reorder(self, rows: Tensor) -> None:
        """Go on with these hypotheses, of which some may be repeated."""


def beam_search(decoder: Decoder, limits: Tensor, width: int) -> list[list[Hypothesis]]:
    """The best outputs for each sentence, best first, of at most `limits` choices.

    A sentence is done once `width` of its hypotheses have ended while they were among the `width` best.
    """
    finished: list[list[Hypothesis]] = [[] for _ in range(len(limits))]
    sentences, missing = torch.arange(len(limits), device=limits.device), torch.full_like(limits, width)
    totals = torch.zeros(len(limits), 1, device=limits.device)  # (sentences, hypotheses)
    written = limits.new_empty(len(limits), 0)  # (sentences × hypotheses, steps so far)
    while len(sentences):
        length = written.shape[1] + 1
        scores = decoder.scores(written[:, -1] if length > 1 else None).add_(totals.view(-1, 1))
        size, scores = scores.shape[1], scores.view(len(sentences), -1)
        # Twice the width leaves enough to go on with, even if every hypothesis ends here.
        scores, places = scores.topk(min(2 * width - (width == 1), scores.shape[1]))
        parents = (
            places // size + totals.shape[1] * torch.arange(len(sentences), device=limits.device)[:, None]
        )
        choices, full = places % size, limits[sentences] <= length
        ending = (((choices == 0) | full[:, None]) & scores.isfinite())[:, :width]
        rows, columns = ending.nonzero(as_tuple=True)
        outputs = torch.column_stack([written[parents[rows, columns]], choices[rows, columns]])
        for sentence, total, output in zip(
            sentences[rows].tolist(), scores[rows, columns].tolist(), outputs.tolist(), strict=True
        ):
            finished[sentence].append((total / length, output if output[-1] else output[:-1]))
        missing = missing - ending.sum(1)
        going = ((missing > 0) & ~full).nonzero()[:, 0]
        totals, kept = scores.masked_fill(choices == 0, -math.inf)[going].topk(min(width, scores.shape[1]))
        parents, choices = (each[going].gather(1, kept).view(-1) for each in (parents, choices))
        written = torch.column_stack([written[parents], choices])
        if width > 1 or len(going) < len(sentences):
            decoder.reorder(parents)
        sentences, missing = sentences[going], missing[going]
    return [sorted(hypotheses, reverse=True)[:width] for hypotheses in finished]
