"""All that a trained network is, without torch."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbridge.translation.lexicon import Lexicon
from lexbridge.translation.spans import Alphabet, Reading
from lexbridge.translation.tokens import BACKWARD, FORWARD, Vocabulary

Weights = dict[str, NDArray[np.float32]]
POSITIONS = 1024  # the most tokens on either side


@dataclass(frozen=True)
class Shape:
    arch: str
    dim: int
    encoder_layers: int
    decoder_layers: int
    heads: int
    bidirectional: bool
    source_table: tuple[int, int] | None  # rows and columns, if the source has embeddings of its own
    target_table: tuple[int, int]


@dataclass(frozen=True)
class Side:
    """One language of a model."""

    language: str
    vocabulary: Vocabulary
    writable: list[int]  # END, then the other tokens that occur in it; only these are scored
    characters: str
    longest: int  # characters in all but its longest sentences
    mean_tokens: float
    lexicon: Lexicon
    forms: Sequence[str] = ()  # its words in their usual case

    @property
    def has_dotted_capital(self) -> bool:
        """As Turkish has: İ for i."""
        return sum("ı" in form for form in self.forms[:200]) > 2

    @property
    def reading(self) -> Reading:
        return Reading(self.language, Alphabet(self.characters), self.longest, self.lexicon.words)


class Way(NamedTuple):
    """One direction of a model."""

    source: Side
    target: Side
    start: int

    def limit(self, tokens: int) -> int:
        """The longest output for a source of this length."""
        ratio = max(1.0, self.target.mean_tokens / self.source.mean_tokens)
        return min(math.ceil(2 * ratio * tokens) + 6, POSITIONS)


@dataclass(eq=False)
class Model:
    shape: Shape
    sides: tuple[Side, Side]
    two_way: bool
    lowercase: bool
    beam: int
    weights: Weights = field(default_factory=dict)
    compiled: dict[int, dict[str, bytes]] = field(default_factory=dict)  # CTranslate2's files, by start token

    @property
    def ways(self) -> list[Way]:
        source, target = self.sides
        return [Way(source, target, FORWARD), Way(target, source, BACKWARD)][: 1 + self.two_way]


def sinusoids(dim: int) -> NDArray[np.float32]:
    """Vaswani et al. 2017, section 3.5, with the sines before the cosines."""
    angles = np.arange(POSITIONS)[:, None] * 1000.0 ** -(np.arange(dim // 2) / (dim // 2))
    return np.concatenate([np.sin(angles), np.cos(angles)], 1, dtype=np.float32)
