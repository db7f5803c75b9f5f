"""The order in which a corpus is learned."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexbridge.options.translation import TranslatorOptions
from lexbridge.translation.batches import Batch, Pairs, bucketed, packed, split_subwords
from lexbridge.translation.model import Model
from lexbridge.translation.settings import Settings
from lexbridge.translation.tokens import Subwords

_SENTENCES_AT_ONCE = 40_000


class Feed(ABC):
    """Batches come in rounds, each made from the seed and its number, so a position is two numbers."""

    def __init__(self, model: Model, settings: Settings, options: TranslatorOptions) -> None:
        self._settings, self._options = settings, options
        self._packs = model.shape.arch == "transformer" and not options.batch_sentences
        vocabulary = model.sides[0].vocabulary
        self._halves = None
        if settings.subword_dropout and isinstance(vocabulary, Subwords):
            self._halves = np.array(vocabulary.halves)
        self.round = self.taken = self.seen = 0
        self._batches: list[Batch] = []

    @abstractmethod
    def material(self, rng: np.random.Generator) -> Sequence[Pairs]:
        """The pairs of this round."""

    @property
    @abstractmethod
    def epochs(self) -> float: ...

    def batches(self, material: Sequence[Pairs], rng: np.random.Generator, tokens: int) -> list[Batch]:
        sentences = self._options.batch_sentences
        return [
            batch
            for pairs in material
            if len(pairs.sources)
            for batch in (
                packed(pairs, tokens, rng) if self._packs else bucketed(pairs, tokens, sentences, rng)
            )
        ]

    def __next__(self) -> Batch:
        while self.taken >= len(self._batches):
            if self._batches:
                self.round, self.taken = self.round + 1, 0
            rng = np.random.default_rng([self._options.seed, 1, self.round])
            material = self.material(rng)
            if (halves := self._halves) is not None:
                rate = self._settings.subword_dropout
                material = [
                    p._replace(sources=split_subwords(p.sources, halves, rate, rng)) for p in material
                ]
            batches = self.batches(material, rng, self._settings.batch_tokens)
            self._batches = [batches[number] for number in rng.permutation(len(batches))]
        batch = self._batches[self.taken]
        self.taken, self.seen = self.taken + 1, self.seen + batch.sentences
        return batch

    def position(self) -> Any:
        return [self.round, self.taken, self.seen]

    def seek(self, position: Any) -> None:
        (self.round, self.taken, self.seen), self._batches = position, []


class CorpusFeed(Feed):
    def __init__(self, pairs: Pairs, model: Model, settings: Settings, options: TranslatorOptions) -> None:
        super().__init__(model, settings, options)
        self._pairs, self._ways = pairs, len(model.ways)

    def material(self, rng: np.random.Generator) -> Sequence[Pairs]:
        size = len(self._pairs.sources)
        parts = -(-size // _SENTENCES_AT_ONCE)
        epoch, part = divmod(self.round, parts)
        pairs = self._pairs.take(
            np.random.default_rng([self._options.seed, 2, epoch]).permutation(size)[part::parts]
        )
        return [pairs, pairs.swapped()][: self._ways]

    @property
    def epochs(self) -> float:
        return self.seen / (self._ways * len(self._pairs.sources))
