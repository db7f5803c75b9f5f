"""Two sets of vectors, checked and normalised for alignment."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from lexbridge import runtime
from lexbridge.alignment.ordering import guessed_order
from lexbridge.alignment.self_learning import SCHEDULE, Paired
from lexbridge.alignment.space import Space, centre_of, normalised
from lexbridge.dictionary import Dictionary, WordIndex, match
from lexbridge.errors import InputError
from lexbridge.progress import log
from lexbridge.vectors import Vectors

FEWEST_WORDS = 10


class Language:
    def __init__(self, vectors: Vectors, name: str, device: torch.device) -> None:
        self.name, self.origin = name, vectors.origin or name
        used = vectors.array.any(axis=1)
        if used.sum() < FEWEST_WORDS:
            message = f"has {used.sum()} usable words; alignment needs {FEWEST_WORDS}, and better thousands"
            raise InputError(message, self.origin)
        self.notes = vectors.notes
        self.vectors = (
            vectors if used.all() else Vectors(np.array(vectors.words, object)[used], vectors.array[used])
        )
        self.centre = centre_of(self.vectors.array)
        self.rows = runtime.tensor(normalised(self.vectors.array, self.centre), device)
        if float(self.centre @ self.centre) > 1 - 1e-6:
            raise InputError(
                "all of its vectors point the same way, so they tell no words apart", self.origin
            )
        self.order = guessed_order(self.vectors.array, self.centre)

    def frequent(self) -> Tensor:
        """The rows that are most likely the frequent words."""
        if self.order is None:
            return self.rows
        return self.rows[runtime.tensor(self.order[: max(SCHEDULE)], self.rows.device)]

    def space(self, matrix: Tensor) -> Space:
        return Space.of(self.name, self.vectors, self.centre, np.ascontiguousarray(matrix.cpu().numpy()))

    def record(self) -> dict[str, Any]:
        digest = hashlib.sha256("\n".join(self.vectors.words).encode(errors="replace"))
        digest.update(np.ascontiguousarray(self.vectors.array).data)
        # A URL's user part and query may hold credentials, and a result folder gets passed around.
        origin = re.sub(r"(?<=://)[^/]*@|\?.*", "", self.origin) if "://" in self.origin else self.origin
        size = {"words": len(self.vectors), "dim": self.vectors.dim}
        return {"origin": origin, **size, "sha256": digest.hexdigest(), "notes": self.notes}


class View(NamedTuple):
    """Both sides' normalised rows, with the words that are taken to be frequent first."""

    x: Tensor
    y: Tensor
    guessed: bool = False


@dataclass(frozen=True)
class Problem:
    source: Language
    target: Language

    @property
    def as_given(self) -> View:
        return View(self.source.rows, self.target.rows)

    @cached_property
    def views(self) -> list[View]:
        """The likeliest order of rows first."""
        if self.source.order is None and self.target.order is None:
            return [self.as_given]
        return [View(self.source.frequent(), self.target.frequent(), guessed=True), self.as_given]

    def rows_of(self, dictionary: Dictionary) -> Tensor:
        found = match(dictionary, WordIndex(self.source.vectors.words), WordIndex(self.target.vectors.words))
        counts = f"{len(found.pairs):,} of {len(dictionary):,} pairs are in the vectors"
        log.info("%s: %s (coverage %.1f%%)", dictionary.origin or "dictionary", counts, found.coverage)
        return self._tensor(found.pairs)

    def _tensor(self, pairs: list[tuple[int, int]]) -> Tensor:
        return torch.tensor(pairs, dtype=torch.long, device=self.source.rows.device).view(-1, 2)

    def paired(self, pairs: Tensor) -> Paired:
        return Paired(self.source.rows[pairs[:, 0]], self.target.rows[pairs[:, 1]])

    @cached_property
    def spelled_alike(self) -> Tensor:
        """The rows of the words that both sides have."""
        index = self.target.vectors.index
        return self._tensor(
            [(row, index[w]) for row, w in enumerate(self.source.vectors.words) if w in index]
        )
