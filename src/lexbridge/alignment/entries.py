"""Dictionary entries: the pairs that the user gave, then the induced ones."""

from __future__ import annotations

from collections.abc import Iterator
from unicodedata import normalize

import numpy as np

from lexbridge.alignment.retrieval import Direction
from lexbridge.alignment.space import Rows
from lexbridge.dictionary import Dictionary, Entry
from lexbridge.dictionary.matching import find_rows


class Given:
    """The user's pairs, including those whose words the vectors lack."""

    def __init__(self, pairs: Dictionary, direction: Direction) -> None:
        self.by_word: dict[str, list[str]] = {}
        for word, translation in pairs:
            self.by_word.setdefault(word, []).append(translation)
        source, target = direction.source, direction.target
        rows, self.columns = find_rows(pairs, source.index, target.index) if pairs else [{}, {}]
        # Of several spellings that find one row, the exact one speaks for it, or else the first listed.
        self.by_row: dict[int, str] = {}
        for word in self.by_word:
            if word in rows and (rows[word] not in self.by_row or source.index.exact(word) is not None):
                self.by_row[rows[word]] = word

    def entries(self, word: str, row: int) -> list[Entry]:
        listed = normalize("NFC", word)
        if listed not in self.by_word:
            listed = self.by_row.get(row, listed)
        return [Entry(word, other, 1.0, 1.0, True) for other in self.by_word.get(listed, [])]


def translations(
    direction: Direction, given: Given, words: list[str], rows: Rows, k: int
) -> Iterator[list[Entry]]:
    """Each word's given entries, then induced ones up to k. A row of -1 is a word that the vectors lack."""
    induced = (
        candidates
        for batch in direction.best(rows[rows >= 0], k)
        for candidates in zip(
            batch.columns.tolist(), batch.scores.tolist(), batch.confidence.tolist(), strict=True
        )
    )
    others = direction.target.words
    for word, row in zip(words, rows.tolist(), strict=True):
        entries = given.entries(word, row)
        if row >= 0:
            taken = {given.columns.get(entry.translation) for entry in entries}
            found = [
                Entry(word, others[column], score, chance, False)
                for column, score, chance in zip(*next(induced), strict=True)
                if column not in taken
            ]
            # Given pairs have no score of their own; this one keeps them first in a sort by score.
            top = max([1.0, *(entry.score for entry in found[:1])])
            entries = [entry._replace(score=top) for entry in entries] + found[: max(k - len(entries), 0)]
        yield entries
    next(induced, None)  # lets the search close its progress bar


def whole_dictionary(
    direction: Direction, given: Given, k: int, max_words: int | None
) -> Iterator[list[Entry]]:
    """The entries of each word in the vectors' order, then of the given words with no row of their own."""
    words = direction.source.words[:max_words]
    rows = list(range(len(words)))
    if max_words is None:
        placed = set(given.by_row.values())
        missing = [word for word in given.by_word if word not in placed]
        words, rows = words + missing, rows + [-1] * len(missing)
    return translations(direction, given, words, np.array(rows, dtype=np.int64), k)
