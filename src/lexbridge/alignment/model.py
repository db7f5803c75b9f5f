"""Two languages in one space, and what can be asked of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lexbridge import results
from lexbridge.alignment import storage
from lexbridge.alignment.entries import Given, translations, whole_dictionary
from lexbridge.alignment.retrieval import Direction, Link
from lexbridge.alignment.space import Floats, Space
from lexbridge.alignment.verdict import Verdict
from lexbridge.dictionary import Dictionary, DictionaryLike, Entry, Ratings
from lexbridge.dictionary.matching import listed_words
from lexbridge.files import Location
from lexbridge.options.alignment import DictionaryOptions, EvaluateOptions, LookupOptions, RetrievalOptions
from lexbridge.progress import log

if TYPE_CHECKING:
    from lexbridge.alignment.evaluation import Scores
    from lexbridge.alignment.similarity import Correlation


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Methods that translate take `reverse`, `retrieval`, `device` and `threads` as keywords."""

    source: Space
    target: Space
    link: Link
    judgement: Verdict
    given: list[tuple[str, str]] = field(default_factory=list)  # the user's dictionary
    record: dict[str, Any] = field(default_factory=dict)  # options, inputs, metrics and history
    unrefined: Floats | None = None  # the adversarial map before refinement

    @property
    def verdict(self) -> str:
        """`good`, `doubtful` or `failed`. `judgement` holds the evidence and the advice."""
        return self.judgement.level

    def lookup(self, word: str, k: int = 5, **options: Any) -> list[Entry]:
        """The best translations of a word. There are none for an unknown word."""
        return self.lookup_many([word], k, **options)[0]

    def lookup_many(self, words: Iterable[str], k: int = 5, **options: Any) -> list[list[Entry]]:
        chosen = LookupOptions.resolve({"k": k, **options})
        return self._look_up(listed_words(words), chosen.k, chosen, chosen.reverse)

    def _look_up(
        self, words: list[str], k: int, options: RetrievalOptions, reverse: bool
    ) -> list[list[Entry]]:
        direction, given = self._facing(options, reverse)
        rows = [-1 if (row := direction.source.index.find(word)) is None else row for word in words]
        return [found[:k] for found in translations(direction, given, words, np.array(rows, np.int64), k)]

    def dictionary(self, k: int = 1, **options: Any) -> Iterator[Entry]:
        """Every word's translations, streamed. Also takes `mutual`, `min_confidence` and `max_words`."""
        chosen = DictionaryOptions.resolve({"k": k, **options})
        k = 1 if chosen.mutual else chosen.k
        lists = whole_dictionary(*self._facing(chosen, chosen.reverse), k, chosen.max_words)
        entries = (entry for found in lists for entry in found if entry.confidence >= chosen.min_confidence)
        if not chosen.mutual:
            return entries
        forward = list(entries)
        winners = list(dict.fromkeys(entry.translation for entry in forward if not entry.given))
        back = {found[0][:2] for found in self._look_up(winners, 1, chosen, not chosen.reverse)}
        return (entry for entry in forward if entry.given or (entry.translation, entry.word) in back)

    def evaluate(self, reference: DictionaryLike, **options: Any) -> Scores:
        """Score against a dictionary, leaving out the words whose translations were given."""
        from lexbridge.alignment.evaluation import evaluate

        chosen = EvaluateOptions.resolve(options)
        direction, given = self._facing(chosen, chosen.reverse)
        return evaluate(direction, Dictionary.coerce(reference, chosen.encoding), given.by_row, self.verdict)

    def evaluate_similarity(self, ratings: Location, encoding: str = "utf-8-sig") -> Correlation:
        """Correlate with similarity ratings, within either language or across the two."""
        from lexbridge.alignment.similarity import correlate

        sides = [(space.language, space.vectors) for space in (self.source, self.target)]
        return correlate(Ratings.load(ratings, encoding), sides)

    def export(self, folder: Location, format: str = "text", overwrite: bool = False) -> list[Location]:
        """Write the mapped vectors and the maps for other tools, and return the files."""
        from lexbridge.alignment.export import export

        return export(self.source, self.target, self.unrefined, folder, format, overwrite)

    def save(self, folder: Location, overwrite: bool = False) -> None:
        with results.claim(folder, overwrite) as claimed:
            storage.write(claimed, self)

    @classmethod
    def load(cls, folder: Location) -> Alignment:
        alignment = cls(**storage.read(folder))
        if alignment.verdict == "failed":
            log.warning("%s: this alignment failed, so its translations are not to be trusted", folder)
        return alignment

    def direction(self, options: RetrievalOptions, reverse: bool = False) -> Direction:
        failed = self.verdict == "failed"
        if reverse:
            return Direction(self.target, self.source, self.link.swapped(), options, failed)
        return Direction(self.source, self.target, self.link, options, failed)

    def _facing(self, options: RetrievalOptions, reverse: bool) -> tuple[Direction, Given]:
        direction = self.direction(options, reverse)
        if reverse not in self._given:
            pairs = Dictionary(self.given)
            self._given[reverse] = Given(pairs.swapped() if reverse else pairs, direction)
        return direction, self._given[reverse]

    @cached_property
    def _given(self) -> dict[bool, Given]:
        return {}

    def __repr__(self) -> str:
        return f"Alignment({self.source.language} to {self.target.language}, {self.verdict})"
