"""Each source word's candidate translations, and how likely each is."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbridge.alignment.model import Alignment
from lexbridge.bootstrapping.monolingual import WORDS, Wordlist
from lexbridge.translation.lexicon import Lexicon

CANDIDATES = 14
_SHARPNESS = 10.0  # log-odds for a unit of CSLS
_PRIOR_WEIGHT = 3.0  # the alignment's word, counted as so many occurrences
_ONE_WAY_WEIGHT = 0.1
_GIVEN_SHARE = 0.9
_FUNCTION_WORDS, _COMMONEST, _COMMON_CHANCE = 100, 10, 0.04
_BALANCING_STEPS = 2
_DROPPABLE, _DROP_CHANCE = 30, 0.02

Chances = dict[int, dict[int, float]]
Counts = Counter[tuple[int, int]]


class Table(NamedTuple):
    """A row for each word, and a last one for any other word, which is copied."""

    candidates: NDArray[np.int64]
    log_chances: NDArray[np.float32]

    @classmethod
    def of(cls, chances: Chances, source: Wordlist, target: Wordlist) -> Table:
        candidates = np.full((source.other + 1, CANDIDATES), target.other)
        weights = np.zeros(candidates.shape, np.float32)
        for row in range(len(candidates)):
            listed = Counter(chances.get(row) or {target.other: 1.0}).most_common(CANDIDATES)
            candidates[row, : len(listed)], weights[row, : len(listed)] = zip(*listed, strict=True)
        with np.errstate(divide="ignore"):
            return cls(candidates, np.log(weights / weights.sum(1, keepdims=True)))

    def balanced(self, source: NDArray[np.float32], target: NDArray[np.float32]) -> Table:
        """Turn from words that would be written more often than the target text has them (Sinkhorn steps).

        The arguments are each language's log-frequencies.
        """
        chances = np.exp(self.log_chances)
        for _ in range(_BALANCING_STEPS):
            flow = chances * np.exp(source[: len(chances), None])
            excess = np.log(np.bincount(self.candidates.ravel(), flow.ravel(), len(target)) + 1e-9) - target
            excess[-3:] = 0  # not words
            chances *= np.exp(-0.5 * excess.clip(-2, 2))[self.candidates]
            chances /= chances.sum(1, keepdims=True)
        with np.errstate(divide="ignore"):
            return self._replace(log_chances=np.log(chances))


def first_chances(
    alignment: Alignment, linked: Lexicon, source: Wordlist, target: Wordlist, reverse: bool
) -> Chances:
    """From the alignment and any parallel sentences. Numbers, and marks that both languages use, stay."""
    induced: Chances = defaultdict(dict)
    given: dict[int, list[int]] = defaultdict(list)
    for entry in alignment.dictionary(CANDIDATES, reverse=reverse):
        row, column = source.rows[WORDS.plain(entry.word)], target.rows[WORDS.plain(entry.translation)]
        if entry.given:
            given[row].append(column)
        elif entry.word[0].isalpha() == entry.translation[0].isalpha():
            induced[row][column] = float(np.exp(_SHARPNESS * entry.score))
    # Vectors say little about function words, so each may also be one of the other language's commonest.
    common = {
        column: _COMMON_CHANCE for column, word in enumerate(target.words[:_COMMONEST]) if word.isalpha()
    }
    chances: Chances = {}
    for row, word in enumerate(source.words):
        if word.isdigit() or (word in target.rows and not any(map(str.isalpha, word))):
            own = {target.rows.get(word, target.other): 1.0}
        else:
            total = sum(induced[row].values())
            own = {column: weight / total for column, weight in induced[row].items()}
            own = _mixed(own, common if row < _FUNCTION_WORDS else {})
            own = _mixed(
                own, {target.rows[w]: share for w, share in linked.words.get(word, ()) if w in target.rows}
            )
            own = _mixed(own, {column: _GIVEN_SHARE / len(given[row]) for column in given[row]})
        if row < _DROPPABLE and (word == "," or word[0].isalpha()):
            own[target.nothing] = _DROP_CHANCE
        chances[row] = own
    return chances


def _mixed(guessed: dict[int, float], surer: dict[int, float]) -> dict[int, float]:
    rest = max(1 - sum(surer.values()), 1 - _GIVEN_SHARE)
    return {column: rest * guessed.get(column, 0) + surer.get(column, 0) for column in guessed | surer}


def reestimated(first: Chances, own: Counts, other: Counts, target: Wordlist) -> Chances:
    """From the choices that the language models made. A pair counts most if both directions choose it."""
    chances = {
        row: {column: _PRIOR_WEIGHT * p for column, p in listed.items()} for row, listed in first.items()
    }
    pairs = [
        *own,
        *((row, column) for column, row in other if (row, column) not in own and column != target.other),
    ]
    for row, column in pairs:
        if row in chances and (column in chances[row] or len(first[row]) > 2):  # what is copied stays so
            there, back = own[row, column], other[column, row]
            count = (there * back) ** 0.5 + _ONE_WAY_WEIGHT * (there + back)
            chances[row][column] = chances[row].get(column, 0.0) + count
    return chances
