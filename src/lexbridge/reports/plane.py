"""Both languages on their first two principal components, with room found for labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from lexbridge.alignment.retrieval import Direction
from lexbridge.alignment.space import Floats
from lexbridge.dictionary import Entry
from lexbridge.visible import visible

_WIDTH, _HEIGHT, _MARGIN = 1000, 560, 30
_DOTS, _PAIRS = 1500, 30
_CELL, _LINE, _GAP = 7.5, 18, 6  # generous sizes of text, as only the browser knows its fonts
_LONGEST_LABEL = 20


class Label(NamedTuple):
    text: str
    x: int
    y: int
    side: int  # -1 where the text lies left of its dot, 1 where right

    @property
    def span(self) -> list[float]:
        return sorted(
            (self.x - self.side * _GAP, self.x + self.side * (2 * _GAP + _CELL * cell_len(self.text)))
        )

    def fits(self, others: Sequence[Label]) -> bool:
        left, right = self.span
        beside = (other.span for other in others if abs(other.y - self.y) < _LINE)
        return left >= 0 and right <= _WIDTH and all(right < start or end < left for start, end in beside)


class Plane(NamedTuple):
    dots: list[list[list[int]]]  # of each language
    pairs: list[tuple[Label, Label]]
    variance: float  # the percentage that the two components hold
    size: tuple[int, int] = (_WIDTH, _HEIGHT)


def _projected(rows: Floats) -> tuple[list[list[int]], float]:
    centred = np.pad(rows - rows.mean(0), [(0, 0), (0, max(0, 2 - rows.shape[1]))])
    variances, axes = np.linalg.eigh(centred.T @ centred)
    points = centred @ axes[:, [-1, -2]]
    shares = (points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    pixels = _MARGIN + shares * (np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN)
    return pixels.round().astype(int).tolist(), 100 * float(variances[-2:].sum() / max(variances.sum(), 1e-9))


def _shortened(word: str) -> str:
    text = visible(word)
    return text if cell_len(text) <= _LONGEST_LABEL else set_cell_size(text, _LONGEST_LABEL - 1) + "…"


def _priority(entry: Entry) -> tuple[bool, float]:
    """Confident pairs first, but look-alikes last: they would crowd out the rest, and show the least."""
    return entry.word[:1].lower() == entry.translation[:1].lower(), -entry.confidence


def plane(direction: Direction, best: Sequence[Entry]) -> Plane:
    """`best` holds the first entry of each of the first source words."""
    sources, targets = (space.vectors.array[:_DOTS] for space in (direction.source, direction.target))
    points, variance = _projected(np.concatenate([sources, targets]))
    dots = [points[: len(sources)], points[len(sources) :]]
    pairs: list[tuple[Label, Label]] = []
    for (x, y), entry in sorted(zip(dots[0], best, strict=False), key=lambda found: _priority(found[1])):
        row = direction.target.index.find(entry.translation)
        if row is None or row >= len(targets) or not any(map(str.isalpha, entry.word)):
            continue
        other_x, other_y = dots[1][row]
        side = -1 if x <= other_x else 1  # the two labels face away from the line between them
        pair = (
            Label(_shortened(entry.word), x, y, side),
            Label(_shortened(entry.translation), other_x, other_y, -side),
        )
        placed = [label for labels in pairs for label in labels]
        if all(label.fits(placed) for label in pair):
            pairs.append(pair)
        if len(pairs) == _PAIRS:
            break
    return Plane(dots, pairs, variance)
