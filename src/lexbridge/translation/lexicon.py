"""Word translations counted in parallel text: IBM Model 2 with a diagonal prior (Dyer et al. 2013)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from lexbridge.dictionary import Entry
from lexbridge.text.encoded import Ids
from lexbridge.text.ragged import Numbers, Ragged
from lexbridge.text.segmentation import UNSPACED
from lexbridge.text.tokenizer import lowered

WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\W{UNSPACED}]+")
_CHARACTER = regex.compile(f"[{UNSPACED}]")
_ROUNDS, _TENSION, _UNLINKED = 4, 2.0, 1e-4
_MOST_WORDS, _MOST_TRANSLATIONS, _LEAST_SHARE = 20_000, 8, 0.02


class Links(NamedTuple):
    """For each pair of words that met, how often the two were taken to translate each other."""

    source: NDArray[np.int64]
    target: NDArray[np.int64]
    count: NDArray[Any]  # type: ignore[assignment]


def _cells(sources: Ragged, targets: Ragged) -> tuple[tuple[Ids, Ids], NDArray[np.float32]]:
    """For every two words that meet in a pair: their places in the two texts, and the diagonal's prior."""
    source_lengths, target_lengths = sources.lengths.astype(np.int32), targets.lengths.astype(np.int32)
    sizes = source_lengths * target_lengths

    def spread(values: NDArray[Any]) -> Ids:
        return np.repeat(values.astype(np.int32), sizes)

    within = np.arange(sizes.sum(), dtype=np.int32) - spread(sizes.cumsum() - sizes)
    left, right = np.divmod(within, spread(target_lengths))
    gap = (left + 0.5) / spread(source_lengths) - (right + 0.5) / spread(target_lengths)
    prior = np.exp(-_TENSION * np.abs(gap), dtype=np.float32)
    return (left + spread(sources.starts), right + spread(targets.starts)), prior


def _kinds(
    left: Numbers, right: Numbers
) -> tuple[tuple[NDArray[np.int64], NDArray[np.int64]], NDArray[np.int32]]:
    """The distinct pairs of words in order, and the number of each cell's. Hashing spares a sort."""
    import pyarrow.compute

    width = int(right.max(initial=0)) + 1
    # Arrow's own pool would keep hundreds of megabytes through all of training.
    keys = pyarrow.array(left * np.int64(width) + right)
    found = pyarrow.compute.dictionary_encode(keys, memory_pool=pyarrow.system_memory_pool())
    kinds, ranks = np.unique(found.dictionary.to_numpy(), return_inverse=True)
    return np.divmod(kinds, width), ranks.astype(np.int32)[found.indices.to_numpy()]


def count_links(sources: Ragged, targets: Ragged) -> Links:
    """Both directions are learned together, and a link counts as far as they agree (Liang et al. 2006)."""
    places, prior = _cells(sources, targets)
    words, kind = _kinds(sources.values[places[0]], targets.values[places[1]])
    counts = np.bincount(kind, prior)
    for _ in range(_ROUNDS):
        agreed = np.ones_like(prior)
        for given, explained in zip(words, reversed(places), strict=True):
            chance = (counts / (np.bincount(given, counts) + 1e-9)[given]).astype(np.float32)[kind] * prior
            agreed *= chance / (np.bincount(explained, chance) + _UNLINKED).astype(np.float32)[explained]
        counts = np.bincount(kind, np.sqrt(agreed))
    return Links(*words, counts)


@dataclass(frozen=True)
class Lexicon:
    """The lower-cased words of one language, most frequent first, each with its translations.

    A translation comes with the share of the word's occurrences that were linked to it.
    """

    words: dict[str, list[tuple[str, float]]]

    @classmethod
    def both_ways(cls, sources: Sequence[str], targets: Sequence[str]) -> tuple[Lexicon, Lexicon]:
        (left, left_words), (right, right_words) = _numbered(sources), _numbered(targets)
        links = count_links(left, right)
        back = Links(links.target, links.source, links.count)
        return cls._of(links, left, left_words, right_words), cls._of(back, right, right_words, left_words)

    @classmethod
    def _of(cls, links: Links, text: Ragged, words: list[str], others: list[str]) -> Lexicon:
        shares = links.count / (np.bincount(text.values) + 1)[links.source]
        kept = np.flatnonzero((shares >= _LEAST_SHARE) & (links.source < _MOST_WORDS))
        kept = kept[np.argsort(-shares[kept], kind="stable")]
        found: dict[str, list[tuple[str, float]]] = {word: [] for word in words[:_MOST_WORDS]}
        rows = links.source[kept].tolist(), links.target[kept].tolist(), shares[kept].round(3).tolist()
        for word, other, share in zip(*rows, strict=True):
            found[words[word]].append((others[other], min(share, 1.0)))
        return cls({word: listed[:_MOST_TRANSLATIONS] for word, listed in found.items()})

    @cached_property
    def is_of_characters(self) -> bool:
        """Text without spaces is linked character by character, which makes no dictionary."""
        commonest = list(islice(self.words, 100))
        return 2 * sum(bool(_CHARACTER.match(word)) for word in commonest) > len(commonest)

    def lookup(self, word: str, k: int) -> list[Entry]:
        return [
            Entry(word, other, share, share, False) for other, share in self.words.get(lowered(word), [])[:k]
        ]

    def lookup_many(self, words: Sequence[str], k: int) -> list[list[Entry]]:
        return [self.lookup(word, k) for word in words]


def _numbered(sentences: Sequence[str]) -> tuple[Ragged, list[str]]:
    split = [WORD.findall(lowered(sentence)) for sentence in sentences]
    words = [word for word, _ in Counter(word for sentence in split for word in sentence).most_common()]
    rows = {word: row for row, word in enumerate(words)}
    return Ragged.of([[rows[word] for word in sentence] for sentence in split]), words
