"""Windows of words: the curriculum, the training stream and test samples."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lexbridge.errors import InputError
from lexbridge.options.language_model import LanguageModelOptions
from lexbridge.text.encoded import END, Ids
from lexbridge.text.passes import Passes

UNKNOWN = "<unk>"  # word 0, where there is one, so that every stage admits it
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Shape:
    """How a text's word numbers become a model's."""

    window: int
    known: int  # the text's first words, which the model has
    unknown_token: bool

    @property
    def words(self) -> int:
        return self.known + self.unknown_token

    def numbered(self, ids: Ids) -> Ids:
        """Other words become the unknown token, or else a number past the vocabulary."""
        if not self.unknown_token:
            return ids
        return np.where(ids < self.known, ids + 1, np.where(ids == END, END, 0)).astype(np.int32)

    def highest(self, ids: Ids) -> Ids:
        """The highest number in each window along the last axis: `END` if it spans two lines."""
        count = max(0, ids.shape[-1] - self.window + 1)
        highest = ids[..., :count].copy()
        for shift in range(1, self.window):
            np.maximum(highest, ids[..., shift : shift + count], out=highest)
        return highest

    def count(self, ids: Ids, below: int) -> list[int]:
        """For each block of the text, its windows whose words are all below a number."""
        return [int((self._block(ids, start)[1] < below).sum()) for start in range(0, len(ids), _BLOCK)]

    def _block(self, ids: Ids, start: int) -> tuple[Ids, Ids]:
        block = self.numbered(ids[start : start + _BLOCK + self.window - 1])
        return block, self.highest(block)

    def sample(self, ids: Ids, size: int, seed: int) -> Ids:
        """Up to `size` distinct windows of known words, in the text's order."""
        counts = self.count(ids, self.words)
        chosen = np.sort(
            np.random.default_rng(seed).choice(sum(counts), min(size, sum(counts)), replace=False)
        )
        found = [np.empty((0, self.window), np.int32)]
        for number, (end, count) in enumerate(zip(np.cumsum(counts), counts, strict=True)):
            block, highest = self._block(ids, number * _BLOCK)
            starts = np.flatnonzero(highest < self.words)[
                chosen[(chosen >= end - count) & (chosen < end)] - end
            ]
            found.append(block[starts[:, None] + np.arange(self.window)])
        return np.concatenate(found)


@dataclass(frozen=True)
class Curriculum:
    sizes: NDArray[np.int64]  # words admitted in each stage; the last stage has them all, and never ends
    stage_windows: int

    @classmethod
    def of(cls, options: LanguageModelOptions, shape: Shape, windows_in_a_pass: int) -> Curriculum:
        steps = options.curriculum_steps
        sizes = options.sizes or [-(-shape.known * step // steps) for step in range(1, steps)]
        sizes = [size for size in sizes if size < shape.known] + [shape.known]
        return cls(np.array(sizes) + shape.unknown_token, options.stage_windows or windows_in_a_pass)

    def admitted(self, seen: NDArray[np.int64]) -> NDArray[np.int64]:
        """The vocabulary size for windows that have `seen` others before them."""
        return self.sizes[np.minimum(seen // self.stage_windows, len(self.sizes) - 1)]


class Batch(NamedTuple):
    windows: Ids
    admitted: int


class Stream:
    """Batches of admitted windows. A pass offers each window of the text once, in a random order."""

    def __init__(self, ids: Ids, shape: Shape, options: LanguageModelOptions, batch_size: int) -> None:
        self._shape, self.batch_size = shape, batch_size
        self._passes = Passes(ids, options.seed, overlap=shape.window - 1)
        if not sum(shape.count(ids, shape.words)):
            raise InputError(
                f"no line of the text has {shape.window} known words in a row; "
                "use more text, a smaller --window or --unknown-token"
            )
        self.windows_in_a_pass = sum(shape.count(ids, END))
        self.curriculum = Curriculum.of(options, shape, self.windows_in_a_pass)
        self.seek([0, 0, 0])

    def position(self) -> list[int]:
        return [self._portion, self._before, self._taken]

    def seek(self, position: list[int]) -> None:
        self._portion, self._before, self._taken = position
        blocks, random = self._passes.portion(self._portion)
        blocks = self._shape.numbered(blocks)
        highest = self._shape.highest(blocks)
        offered = random.permutation(np.flatnonzero(highest != END))
        self._offered = len(offered)
        self._places = np.flatnonzero(
            highest.ravel()[offered] < self.curriculum.admitted(self._before + np.arange(len(offered)))
        )
        starts = np.divmod(offered[self._places], highest.shape[1])
        self._windows = sliding_window_view(blocks, self._shape.window, axis=1)[starts]

    @property
    def seen(self) -> int:
        """Windows offered so far, whether or not they were admitted."""
        if self._taken >= len(self._places):
            return self._before + (self._offered if self._taken else 0)
        return self._before + (int(self._places[self._taken - 1]) + 1 if self._taken else 0)

    @property
    def admitted(self) -> int:
        return int(self.curriculum.admitted(np.array(max(0, self.seen - 1))))

    def __next__(self) -> Batch:
        while self._taken >= len(self._places):
            self.seek([self._portion + 1, self._before + self._offered, 0])
        windows = self._windows[self._taken : self._taken + self.batch_size]
        self._taken += len(windows)
        return Batch(windows, self.admitted)
