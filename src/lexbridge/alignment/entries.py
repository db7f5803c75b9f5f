"""Dictionary entries: the pairs that the user gave, then the induced ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from unicodedata import normalize

import numpy as np

from lexbridge.alignment.retrieval import Direction
from lexbridge.alignment.space import Rows, Space
from lexbridge.dictionary import Entry


class Given:
    """The user's pairs, including those whose words the vectors lack."""

    def __init__(self, pairs: Iterable[tuple[str, str]], source: Space) -> None:
        self._words = source.words
        self.by_word: dict[str, list[str]] = {}
        for word, translation in pairs:
            self.by_word.setdefault(word, []).append(translation)
        # A lower-case dictionary speaks for the capitalised row of cased vectors, and the reverse.
        find = source.index.find
        self.by_row = {row: word for word in reversed(self.by_word) if (row := find(word)) is not None}

    def entries(self, word: str, row: int | None) -> list[Entry]:
        listed = normalize("NFC", word)
        if listed not in self.by_word and row is not None:
            spelled = self._words[row]
            listed = spelled if spelled in self.by_word else self.by_row.get(row, listed)
        return [Entry(word, other, 1.0, 1.0, True) for other in self.by_word.get(listed, [])]


def translations(
    direction: Direction, given: Given, words: list[str], rows: Rows, k: int
) -> Iterator[list[Entry]]:
    """The k first entries for each word. A row of -1 is a word that the vectors lack."""
    induced = (
        candidates
        for batch in direction.best(rows[rows >= 0], k)
        for candidates in zip(
            batch.columns.tolist(), batch.scores.tolist(), batch.confidence.tolist(), strict=True
        )
    )
    others = direction.target.words
    for word, row in zip(words, rows.tolist(), strict=True):
        entries = given.entries(word, row if row >= 0 else None)
        if row >= 0:
            taken = {direction.target.index.find(entry.translation) for entry in entries}
            found = [
                Entry(word, others[column], score, chance, False)
                for column, score, chance in zip(*next(induced), strict=True)
                if column not in taken
            ]
            # Given pairs have no score of their own; this one keeps them first in a sort by score.
            top = max([1.0, *(entry.score for entry in found[:1])])
            entries = [entry._replace(score=top) for entry in entries] + found
        yield entries[:k]
    next(induced, None)  # lets the search close its progress bar


def whole_dictionary(
    direction: Direction, given: Given, k: int, max_words: int | None
) -> Iterator[list[Entry]]:
    """The entries of each word in the vectors' order, then of the given words that the vectors lack."""
    words = direction.source.words[:max_words]
    rows = list(range(len(words)))
    if max_words is None:
        missing = [word for word in given.by_word if direction.source.index.find(word) is None]
        words, rows = words + missing, rows + [-1] * len(missing)
    return translations(direction, given, words, np.array(rows, dtype=np.int64), k)
