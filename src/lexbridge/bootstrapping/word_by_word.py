"""Word-by-word translation in which a model of the target language chooses among the candidates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from lexbridge import runtime
from lexbridge.bootstrapping.choosers import HISTORY, Chooser, Trigrams
from lexbridge.bootstrapping.glossing import spelled
from lexbridge.bootstrapping.monolingual import LONGEST, WORDS, Wordlist
from lexbridge.bootstrapping.table import Counts, Table
from lexbridge.options.translation import EngineOptions
from lexbridge.text.ragged import Ragged
from lexbridge.text.tokenizer import Piece
from lexbridge.translation.beam import Hypothesis, beam_search
from lexbridge.translation.engine import Translation
from lexbridge.translation.spans import Reading

_FREQUENCY_WEIGHT = 0.7
_SENTENCES_AT_ONCE = 1000
_SHORTEST_PART, _LONGEST_ENDING = 4, 3


@dataclass(frozen=True)
class WordByWord:
    language: str
    source: Wordlist
    target: Wordlist
    table: Table
    trigrams: Trigrams
    chooser: Chooser

    @property
    def reading(self) -> Reading:
        return Reading(self.language, None, 4 * LONGEST, self.source.rows)

    def search(self, sentences: Sequence[str], n: int, options: EngineOptions) -> list[list[Translation]]:
        split = [[part for piece in WORDS.split(text) for part in self._read(piece)] for text in sentences]
        numbered = Ragged.of([[row for _, row in parts] for parts in split])
        with runtime.computing(options):
            found = self.choose(numbered, max(n, options.beam or 1))
        return [
            [
                Translation(self._written([piece for piece, _ in parts], words), score)
                for score, words in best[:n]
            ]
            for parts, best in zip(split, found, strict=True)
        ]

    def _read(self, piece: Piece) -> list[tuple[Piece, int]]:
        """A rare word is read as two known ones (Koehn and Knight 2003), or as one with another ending."""
        word, rows = WORDS.plain(piece.text), self.source.rows
        if word in rows or word in self.target.rows or not word.isalpha():
            return [(piece, rows.get(word, self.source.other))]
        cuts = [
            (rows[word[:end]], rows[word[start:]])
            for start in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
            for end in range(max(_SHORTEST_PART, start - 1), start + 1)
            if word[:end] in rows and word[start:] in rows
        ]
        if cuts:
            first, second = min(cuts, key=math.prod)
            return [(piece, first), (Piece(" ", self.source.words[second]), second)]
        stems = (word[:-cut] for cut in range(1, _LONGEST_ENDING + 1) if len(word) - cut > _SHORTEST_PART)
        return [(piece, next((rows[stem] for stem in stems if stem in rows), self.source.other))]

    def _written(self, pieces: list[Piece], words: list[int]) -> str:
        target = self.target
        texts = [
            target.forms[word] if word < target.other else piece.text if word == target.other else ""
            for piece, word in zip(pieces, words, strict=True)
        ]
        return spelled(pieces, texts if any(texts) else [piece.text for piece in pieces], target.clinging)

    def choose(self, text: Ragged, width: int) -> list[list[Hypothesis]]:
        """The best sequences of target words, one for each source word."""
        order = np.argsort(text.lengths, kind="stable")
        parts = np.array_split(order, len(order) // _SENTENCES_AT_ONCE + 1)
        jobs = [partial(self._chosen, text.take(rows), width) for rows in parts if len(rows)]
        found = [best for part in runtime.side_by_side(jobs) for best in part]
        return [found[place] for place in np.argsort(order).tolist()]

    def _chosen(self, text: Ragged, width: int) -> list[list[Hypothesis]]:
        found = beam_search(_Lattice(self, text), torch.from_numpy(text.lengths + 1), width)
        listed = (self.table.candidates[rows].tolist() for rows in text.tolist())
        return [
            [
                (score, [words[choice - 1] for words, choice in zip(own, choices, strict=True)])
                for score, choices in best
            ]
            for own, best in zip(listed, found, strict=True)
        ]

    def counts(self, text: Ragged, width: int) -> Counts:
        """How often each source word became each target word."""
        chosen: Iterator[int] = (word for best in self.choose(text, width) for word in best[0][1])
        return Counter(zip(text.values.tolist(), chosen, strict=True))


class _Lattice:
    """A choice is the place of a candidate in the table, counted from 1."""

    def __init__(self, engine: WordByWord, text: Ragged) -> None:
        self._engine, self._position = engine, 0
        self._table = [torch.from_numpy(array) for array in engine.table]
        self._source = torch.from_numpy(np.pad(text.padded(-1), ((0, 0), (0, 1)), constant_values=-1))
        self._sentences = torch.arange(len(text))
        self._history = torch.full((len(text), HISTORY), engine.target.edge)

    def scores(self, previous: Tensor | None) -> Tensor:
        engine, target, (candidates, log_chances) = self._engine, self._engine.target, self._table
        if previous is not None:
            word = candidates[self._source[self._sentences, self._position], previous - 1][:, None]
            self._history = self._history.where(
                word == target.nothing, torch.cat([self._history[:, 1:], word], 1)
            )
            self._position += 1
        rows = self._source[self._sentences, self._position]
        words = torch.cat([torch.full_like(rows, target.edge)[:, None], candidates[rows]], 1)
        # The table already knows how common a word is, so the context counts for what it adds to that.
        fit = (
            engine.chooser.log_chances(self._history, words)
            - _FREQUENCY_WEIGHT * engine.trigrams.frequency[words]
        )
        scores = fit.masked_fill_(words == target.nothing, 0)
        scores[:, 0].masked_fill_(rows >= 0, -math.inf)
        scores[:, 1:] += log_chances[rows].masked_fill_(rows[:, None] < 0, -math.inf)
        return scores

    def reorder(self, rows: Tensor) -> None:
        self._sentences, self._history = self._sentences[rows], self._history[rows]
