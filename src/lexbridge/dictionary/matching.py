"""Finding a dictionary's words in two vocabularies."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from unicodedata import normalize

from lexbridge.dictionary.pairs import Dictionary
from lexbridge.errors import InputError
from lexbridge.progress import log


def listed_words(words: Iterable[str]) -> list[str]:
    """What was given to `lookup_many`, checked."""
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise InputError(f"lookup_many takes a list of words, not {words!r}; lookup takes one word")
    listed = list(words)
    if odd := [word for word in listed if not isinstance(word, str)]:
        raise InputError(f"{odd[0]!r} is not a word; lookup takes one string, and lookup_many a list")
    return listed


class WordIndex:
    """The rows of a vocabulary, by word. Where rows are spelled alike, the earliest wins."""

    def __init__(self, words: Sequence[str]) -> None:
        self._rows: dict[str, int] = {}
        for row, word in enumerate(words):
            self._rows.setdefault(normalize("NFC", word), row)

    def exact(self, word: str) -> int | None:
        return self._rows.get(normalize("NFC", word))

    def variants(self, word: str) -> list[int]:
        """Every row that spells the word in any case, earliest first."""
        key = _fold(normalize("NFC", word))
        rows = self._capitalised.get(key, [])
        return sorted([*rows, self._rows[key]] if key in self._rows else rows)

    def find(self, word: str) -> int | None:
        """The row spelled exactly so, or else the earliest in another case."""
        row = self.exact(word)
        return next(iter(self.variants(word)), None) if row is None else row

    @cached_property
    def cased(self) -> bool:
        return _is_cased(self._rows)

    @cached_property
    def _capitalised(self) -> dict[str, list[int]]:
        """Rows by folded spelling, for the words that folding changes."""
        rows: dict[str, list[int]] = {}
        for word, row in self._rows.items():
            if (key := _fold(word)) != word:
                rows.setdefault(key, []).append(row)
        return rows


@dataclass(frozen=True)
class Matched:
    """A dictionary in terms of vocabulary rows."""

    pairs: list[tuple[int, int]]
    """The best rows for each usable pair, without repeats."""
    accepted: dict[int, set[int]]
    """For each source row, the target rows that count as right."""
    source_words: int
    """Distinct source words listed."""
    coverage: float
    """Percent of those that were found together with at least one of their translations."""
    matching: Literal["exact", "case-folded"]
    """Whether folding had any effect, on the pairs or on the candidates accepted."""


def match(
    dictionary: Dictionary, source: WordIndex, target: WordIndex, other_remedy: str = "the two languages"
) -> Matched:
    """Find each pair's rows. Raises InputError if there are none, or the columns are clearly swapped."""
    cased = _is_cased_dictionary(dictionary)
    found = _find_pairs(dictionary, source, target)
    _check_overlap(dictionary, found, source, target, other_remedy)
    accepted: dict[int, set[int]] = {}
    for (_, translation), (row, other) in found.items():
        # A lower-case dictionary cannot say which of "haus" and "Haus" it means.
        accepted.setdefault(row, set()).update([other] if cased else target.variants(translation))
    pairs = list(dict.fromkeys(found.values()))
    folded = any(rows != (source.exact(word), target.exact(other)) for (word, other), rows in found.items())
    widened = sum(map(len, accepted.values())) > len(pairs)
    listed = len({word for word, _ in dictionary})
    coverage = 100 * len({word for word, _ in found}) / listed
    return Matched(pairs, accepted, listed, coverage, "case-folded" if folded or widened else "exact")


def find_rows(dictionary: Dictionary, source: WordIndex, target: WordIndex) -> list[dict[str, int]]:
    """The row of each word that is found, for the dictionary's left column and for its right."""
    cased = _is_cased_dictionary(dictionary)
    return [
        _find_words({pair[side] for pair in dictionary}, index, cased)
        for side, index in enumerate((source, target))
    ]


def _fold(word: str) -> str:
    # Not casefold(), which would merge distinct lower-case words such as "maße" and "masse".
    return word.replace("İ", "i").lower()


def _is_cased(words: Collection[str]) -> bool:
    # Lower-cased data keeps a few capitals, as in <UNK>.
    return 100 * sum(word != word.lower() for word in words) > len(words)


def _is_cased_dictionary(dictionary: Dictionary) -> bool:
    return _is_cased([word + translation for word, translation in dictionary])


def _find_words(words: set[str], index: WordIndex, cased: bool) -> dict[str, int]:
    found = {word: row for word in words if (row := index.find(word)) is not None}
    if cased and index.cased:
        # Where both follow the same conventions, case is meant: "Bill" is missing, and is not "bill".
        exact = {word: row for word, row in found.items() if index.exact(word) is not None}
        if len(exact) >= 0.9 * len(found):
            return exact
    return found


def _find_pairs(
    dictionary: Dictionary, source: WordIndex, target: WordIndex
) -> dict[tuple[str, str], tuple[int, int]]:
    left, right = find_rows(dictionary, source, target)
    return {(a, b): (left[a], right[b]) for a, b in dictionary if a in left and b in right}


def _check_overlap(
    dictionary: Dictionary,
    found: Collection[tuple[str, str]],
    source: WordIndex,
    target: WordIndex,
    other_remedy: str,
) -> None:
    if not dictionary:
        raise InputError("the dictionary is empty; give at least one pair of words", dictionary.origin)
    # Identical strings fit either way round, so they are no evidence.
    forward = sum(word != other for word, other in found)
    backward = 0
    if 3 * forward < len(dictionary):
        backward = sum(word != other for word, other in _find_pairs(dictionary, target, source))
    swap = f"{backward:,} would be with the columns swapped; swap the columns, or {other_remedy}"
    if not found:
        remedy = swap if backward else "check that the dictionary and the vectors are for the same languages"
        message = f"none of the {len(dictionary):,} pairs, such as {dictionary.pairs[0]}, is in the vectors"
        raise InputError(f"{message}; {remedy}", dictionary.origin)
    message = f"only {forward:,} pairs of different words are in the vectors; {swap}"
    if backward > 10 * forward:
        raise InputError(message, dictionary.origin)
    if backward > 3 * forward:
        log.warning("%s: %s", dictionary.origin or "the dictionary", message)
