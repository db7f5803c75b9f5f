"""Shuffled passes over text that is too large to shuffle at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lexbridge.text.encoded import END, Ids

_BLOCK, _BLOCKS_IN_A_PORTION = 2048, 512


class Portion(NamedTuple):
    blocks: Ids  # (blocks, tokens): stretches from all over the text, padded with END
    random: np.random.Generator  # for whatever else is drawn about this portion


class Passes:
    """Portion n is the same whenever it is asked for, so a number is all that a resumed run needs."""

    def __init__(self, ids: Ids, seed: int, overlap: int = 0) -> None:
        self._ids, self._seed, self._overlap = ids, seed, overlap
        self._blocks = -(-len(ids) // _BLOCK)
        self.portions = -(-self._blocks // _BLOCKS_IN_A_PORTION)  # in one pass

    def portion(self, number: int) -> Portion:
        epoch, place = divmod(number, self.portions)
        order = np.random.default_rng([self._seed, 0, epoch]).permutation(self._blocks)
        starts = np.sort(order[place :: self.portions]) * _BLOCK
        blocks = np.full((len(starts), _BLOCK + self._overlap), END, np.int32)
        for block, start in zip(blocks, starts.tolist(), strict=True):
            stretch = self._ids[start : start + len(block)]
            block[: len(stretch)] = stretch
        return Portion(blocks, np.random.default_rng([self._seed, 1, number]))
