"""The target words that draw the most source words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbridge.alignment.retrieval import Direction
from lexbridge.dictionary import Entry

_HUBS, _EXAMPLES = 10, 6
_ROUNDING = 1e-5


class Hub(NamedTuple):
    word: str
    translation_of: int
    nearest_to: int  # by cosine, before any correction for hubs
    examples: list[str]


def worst_hubs(direction: Direction, best: Sequence[Entry]) -> list[Hub]:
    """`best` holds the first entry of each of the first source words."""
    drawn: dict[str, list[str]] = {}
    for entry in best:
        if not entry.given:
            drawn.setdefault(entry.translation, []).append(entry.word)
    shared = [word for word in drawn if len(drawn[word]) > 1]
    worst = sorted(shared, key=lambda word: -len(drawn[word]))[:_HUBS]
    rows = [direction.target.index.find(word) for word in worst]
    # Each word's highest cosine is stored, which saves a second search.
    cosines = (
        direction.target.vectors.array[np.array(rows, int)] @ direction.source.vectors.array[: len(best)].T
    )
    nearest = (cosines >= direction.link.source.nearest[: len(best)] - _ROUNDING).sum(1)
    return [
        Hub(word, len(drawn[word]), int(count), drawn[word][:_EXAMPLES])
        for word, count in zip(worst, nearest, strict=True)
    ]
