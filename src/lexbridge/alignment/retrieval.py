"""The best translations of words, in one direction of an alignment."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexbridge import progress
from lexbridge.alignment import confidence
from lexbridge.alignment.reranking import Reranker
from lexbridge.alignment.space import Floats, Rows, Space
from lexbridge.options.alignment import RetrievalOptions
from lexbridge.vectors.dense import largest, score_blocks

SHORTLIST = 50  # best words by CSLS that are ranked again
_CANDIDATES_AT_ONCE = 1 << 19
_DENSE_AT_MOST = 1 << 27  # scores that numpy gets through in the time that importing torch takes


class Surroundings(NamedTuple):
    """What each word of one side finds on the other."""

    penalty: Floats  # r of CSLS: the mean cosine to its nearest words there
    nearest: Floats  # the cosine to the nearest
    twin: Rows  # the row that is spelled alike, or -1


class Link(NamedTuple):
    """All that retrieval needs to know about two spaces, beyond their vectors."""

    source: Surroundings
    target: Surroundings
    reranker: Reranker

    def swapped(self) -> Link:
        return Link(self.target, self.source, self.reranker)


class Candidates(NamedTuple):
    rows: Rows  # (words,)
    columns: Rows  # (words, candidates)
    scores: Floats
    confidence: Floats


@dataclass(frozen=True)
class Direction:
    source: Space
    target: Space
    link: Link
    options: RetrievalOptions
    failed: bool

    def best(self, rows: Rows, k: int) -> Iterator[Candidates]:
        """The k best translations of each row, best first, a batch of rows at a time."""
        width = min(max(k, SHORTLIST), len(self.target.words))
        bulk = len(rows) * len(self.target.words) > _DENSE_AT_MOST
        step = _CANDIDATES_AT_ONCE // width
        with progress.task("Translating", len(rows), shown=bulk) as advance:
            for start in range(0, len(rows), step):
                batch = rows[start : start + step]
                columns, cosines = self.shortlist(batch, width, bulk)
                scores, chances = self._rank(batch, columns, cosines, max(width - SHORTLIST, 0))
                order = np.argsort(-scores, axis=1, kind="stable")[:, : min(k, width)]
                ordered = np.arange(len(batch))[:, None], order
                yield Candidates(batch, columns[ordered], scores[ordered], chances[ordered])
                advance(len(batch))

    def _rank(self, rows: Rows, columns: Rows, cosines: Floats, extra: int) -> tuple[Floats, Floats]:
        """Scores and confidence. The last `extra` candidates keep their order, and cannot sway the others."""
        head = columns.shape[1] - extra
        scores, signs = self.judge(rows, columns[:, :head], cosines[:, :head])
        chances = confidence.confidence(signs)
        if extra:
            plain = cosines if self.options.retrieval == "nn" else self._csls(rows, columns, cosines)
            floor = np.where(np.isfinite(scores), scores, np.inf).min(1, keepdims=True)
            scores = np.column_stack([scores, np.minimum(plain[:, head:], floor)])
            among_all = confidence.confidence(self.judge(rows, columns, cosines)[1])
            chances = np.column_stack([chances, among_all[:, head:]])
        return scores, np.zeros_like(chances) if self.failed else chances

    def plain_scores(self, rows: Rows) -> Iterator[Floats]:
        """Dense scores that order every target as CSLS does (or the cosine), a few rows at a time."""
        bias = self._bias()
        for block in score_blocks(self.source.vectors.array[rows], self.target.vectors.array):
            block += bias
            yield block

    def _bias(self) -> Floats:
        return self.link.target.penalty * np.float32(0 if self.options.retrieval == "nn" else -0.5)

    def shortlist(self, rows: Rows, width: int, bulk: bool) -> tuple[Rows, Floats]:
        """The best targets by plain score, with the word's twin after the first SHORTLIST; and cosines."""
        columns, scores = self._search(rows, width) if bulk else self._scan(rows, width)
        cosines = scores - self._bias()[columns]
        if self.options.retrieval != "ranked" or self.link.reranker.spelling is None:
            return columns, cosines
        twin = self.link.source.twin[rows]
        place, is_twin = min(width, SHORTLIST), columns == twin[:, None]
        absent = (twin < 0) | is_twin[:, :place].any(1)
        cosines[is_twin & ~absent[:, None]] = -np.inf  # it moves up into the shortlist
        twin = np.maximum(twin, 0)
        to_twin = np.einsum("ij,ij->i", self.source.vectors.array[rows], self.target.vectors.array[twin])
        to_twin[absent] = -np.inf
        return np.insert(columns, place, twin, 1), np.insert(cosines, place, to_twin, 1)

    def _scan(self, rows: Rows, width: int) -> tuple[Rows, Floats]:
        columns, scores = zip(*(largest(block, width) for block in self.plain_scores(rows)), strict=True)
        return np.concatenate(columns), np.concatenate(scores)

    def _search(self, rows: Rows, width: int) -> tuple[Rows, Floats]:
        from lexbridge import runtime
        from lexbridge.search import top_k

        with runtime.computing(self.options) as device:
            arrays = self.source.vectors.array[rows], self.target.vectors.array, self._bias()
            queries, keys, bias = (runtime.tensor(array, device) for array in arrays)
            scores, columns = top_k(queries, keys, width, bias)
        return columns.cpu().numpy(), scores.cpu().numpy()

    def _csls(self, rows: Rows, columns: Rows, cosines: Floats) -> Floats:
        source, target, _ = self.link
        return np.float32(2) * cosines - source.penalty[rows, None] - target.penalty[columns]

    def judge(self, rows: Rows, columns: Rows, cosines: Floats) -> tuple[Floats, list[Floats | float]]:
        """The candidates' scores under the chosen retrieval, and the signs of confidence in them."""
        _, target, reranker = self.link
        csls = self._csls(rows, columns, cosines)
        spelling = reranker.spelling_odds(self.source.words, rows, self.target.words, columns)
        odds = csls * np.float32(reranker.sharpness) + spelling + reranker.frequency_odds(rows, columns)
        rivalry = target.nearest[columns] - cosines
        scores = {"ranked": odds / reranker.sharpness, "csls": csls, "nn": cosines}[self.options.retrieval]
        return scores, confidence.signs(odds, csls, rivalry, spelling, rows, reranker.mutual_share)
