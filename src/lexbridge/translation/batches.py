"""Pairs of encoded sentences, laid out in rows and dealt into batches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbridge.text.ragged import Numbers, Ragged
from lexbridge.translation.tokens import END, PAD

_CANDIDATES = 10  # for one row
_SUBSETS = (np.arange(1, 2**_CANDIDATES, 2)[:, None] >> np.arange(_CANDIDATES) & 1).astype(np.float32)
_SENTENCES_IN_A_ROW, _WIDEST = 4, 96
_LANES = 32  # softmax over any other width is twice as slow


class Pairs(NamedTuple):
    """Sentences without END, to be translated in the direction `way`, which is 0 or 1."""

    sources: Ragged
    targets: Ragged
    way: int = 0

    def take(self, rows: Numbers) -> Pairs:
        return Pairs(self.sources.take(rows), self.targets.take(rows), self.way)

    def swapped(self) -> Pairs:
        return Pairs(self.targets, self.sources, 1 - self.way)


class Batch(NamedTuple):
    pairs: Pairs
    rows: Numbers  # the sentences in each row, and -1 in spare places
    widths: tuple[int, int]

    @property
    def sentences(self) -> int:
        return int((self.rows >= 0).sum())

    @property
    def target_tokens(self) -> int:
        return int(self.pairs.targets.lengths[self.rows[self.rows >= 0]].sum()) + self.sentences

    def grids(self, start: int) -> NDArray[np.int64]:
        """Source tokens, owners and places; the same for the decoder's input; and what it must write."""
        used = self.rows >= 0
        grids = np.zeros((7, len(self.rows), max(self.widths)), np.int64)
        grids[[1, 4]], grids[[0, 3, 6]] = -1, PAD
        for side, first in ((self.pairs.sources, 0), (self.pairs.targets, 3)):
            text = side.take(self.rows[used])
            sizes = np.zeros(used.shape, np.int64)
            sizes[used] = text.lengths + 1
            ended = Ragged(np.insert(text.values, text.lengths.cumsum(), END), text.lengths + 1)
            owners, places = ended.owners, ended.places
            cells = used.nonzero()[0][owners], (sizes.cumsum(1) - sizes)[used][owners] + places
            grids[first + 1][cells], grids[first + 2][cells] = owners, places
            grids[6 if first else 0][cells] = ended.values
        grids[3][cells] = np.insert(text.values, text.starts, start)
        return grids


def packed(pairs: Pairs, tokens: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Batches whose rows are filled with several sentences each, drawn at random."""
    sizes = np.stack([pairs.sources.lengths, pairs.targets.lengths]) + 1
    means = sizes.mean(1)
    wanted = means * min(_SENTENCES_IN_A_ROW, _WIDEST / means.max())
    widths = _LANES * np.maximum(1, wanted / _LANES + 0.6).astype(np.int64)
    left = rng.permutation(sizes.shape[1])
    while len(left):
        fit = (sizes[:, left] <= widths[:, None]).all(0)
        if fit.any():
            rows = _filled(sizes, left[fit], widths, rng)
            size = max(1, round(tokens / widths.mean() / 2) * 2)
            for start in range(0, len(rows), size):
                yield Batch(pairs, rows[start : start + size], (int(widths[0]), int(widths[1])))
        left, widths = left[~fit], 2 * widths


def _filled(sizes: Numbers, left: Numbers, widths: Numbers, rng: np.random.Generator) -> Numbers:
    """Each row takes the first of a few candidates, and those others that fill it best."""
    lengths, rows = np.pad(sizes, ((0, 0), (0, 1))).astype(np.float32), []
    while len(left):
        groups = np.pad(left, (0, -len(left) % _CANDIDATES), constant_values=-1).reshape(-1, _CANDIDATES)
        source, target = lengths[:, groups] @ _SUBSETS.T
        fits = (source <= int(widths[0])) & (target <= int(widths[1]))
        taken = _SUBSETS[((source + target) * fits).argmax(1)] > 0
        rows.append(np.where(taken, groups, -1))
        left = rng.permutation(groups[~taken & (groups >= 0)])
    return rng.permutation(np.concatenate(rows))


def bucketed(pairs: Pairs, tokens: int, sentences: int | None, rng: np.random.Generator) -> Iterator[Batch]:
    """Batches of sentences of like length, one to a row."""
    sources, targets = pairs.sources.lengths + 1, pairs.targets.lengths + 1
    order = np.argsort(sources + 2 * targets + 4 * rng.random(len(sources)))
    filled = (
        np.arange(len(order)) // sentences
        if sentences
        else (sources + targets)[order].cumsum() // (2 * tokens)
    )
    for rows in np.split(order, np.flatnonzero(np.diff(filled)) + 1):
        yield Batch(pairs, rows[:, None], (int(sources[rows].max()), int(targets[rows].max())))


def split_subwords(text: Ragged, halves: Numbers, rate: float, rng: np.random.Generator) -> Ragged:
    """Subword dropout (after Provilkov et al. 2020): some pieces give way to the two that made them."""
    split = (rng.random(len(text.values)) < rate) & (halves[text.values, 0] != PAD)
    longer = text.repeated(1 + split)
    first = np.flatnonzero(split) + np.arange(split.sum())
    longer.values[first], longer.values[first + 1] = halves[text.values[split]].T
    return longer
