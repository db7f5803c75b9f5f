"""The stages before the network: vectors, their alignment, and word-by-word translation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexbridge.alignment.model import Alignment
from lexbridge.alignment.pipeline import align
from lexbridge.bootstrapping.choosers import Chooser, Ranking, Trigrams
from lexbridge.bootstrapping.monolingual import Monolingual, Wordlist
from lexbridge.bootstrapping.table import Table, first_chances, reestimated
from lexbridge.bootstrapping.word_by_word import WordByWord
from lexbridge.dictionary import Dictionary
from lexbridge.embedding.settings import for_size
from lexbridge.embedding.training import embed
from lexbridge.language_model.training import train_lm
from lexbridge.options.bootstrap import BootstrapOptions
from lexbridge.options.embedding import EmbedOptions
from lexbridge.translation.lexicon import Lexicon
from lexbridge.vectors import Vectors

_MOST_WORDS = 50_000
_VECTOR_SHARE, _CHOOSER_SHARE, _LEAST_MINUTES = 0.15, 0.1, 0.15  # of the time, for each language
_CHOOSER_EPOCHS = 4
_VECTOR_WORDS_IN_A_SECOND, _CHOOSER_WORDS_IN_A_SECOND = 500_000, 40_000  # on a slow machine
_SURE = 0.45
_WORDS_IN_A_ROUND = 150_000


def _shared(options: BootstrapOptions) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("device", "threads", "seed", "encoding")}


def _budget(options: BootstrapOptions, share: float, epochs: float, slowest: float) -> dict[str, Any]:
    """The clock is set only if the passes could take too long, as a run under it is not repeatable."""
    minutes = None if options.minutes is None else max(share * options.minutes, _LEAST_MINUTES)
    limit = {"minutes": minutes} if minutes and slowest > 60 * minutes else {}
    return {"lowercase": True, "epochs": epochs, **limit, **_shared(options)}


def vectors_of(text: Monolingual, options: BootstrapOptions) -> Vectors:
    epochs = for_size(EmbedOptions(), text.words).epochs or 1
    budget = _budget(options, _VECTOR_SHARE, epochs, epochs * text.words / _VECTOR_WORDS_IN_A_SECOND)
    return embed(text.location, max_words=_MOST_WORDS, **budget)


def aligned(
    vectors: Sequence[Vectors],
    texts: Sequence[Monolingual],
    dictionary: Dictionary | None,
    lexicons: Sequence[Lexicon],
    options: BootstrapOptions,
) -> Alignment:
    """Words that the parallel sentences link both ways guide the map, but only the user's count as given."""
    known = list(dictionary or ())
    there, back = map(_surest, lexicons)
    words = [set(each.words) for each in vectors]
    known += [(a, b) for a, b in there.items() if back.get(b) == a and a in words[0] and b in words[1]]
    pairs = Dictionary(known, dictionary.origin, dictionary.induced) if dictionary else Dictionary(known)
    names: dict[str, Any] = {"source_lang": texts[0].language, "target_lang": texts[1].language}
    found = align(
        vectors[0], vectors[1], pairs or None, spelling=options.spelling, **names, **_shared(options)
    )
    return replace(found, given=dictionary.pairs if dictionary else [])


def _surest(lexicon: Lexicon) -> dict[str, str]:
    return {word: found[0][0] for word, found in lexicon.words.items() if found and found[0][1] >= _SURE}


def word_by_word(
    alignment: Alignment, texts: Sequence[Monolingual], lexicons: Sequence[Lexicon], options: BootstrapOptions
) -> Iterator[list[WordByWord]]:
    """The two translators, and then the same after each round of estimating their tables again."""
    lists = []
    for side, space in enumerate((alignment.source, alignment.target)):
        given = [pair[side] for pair in alignment.given]
        lists.append(Wordlist.of([*space.words, *lexicons[side].words], texts[side].sentences, given))
    numbered = [wordlist.numbered(text.sentences) for wordlist, text in zip(lists, texts, strict=True)]
    counted = list(map(Trigrams.count, numbered, lists))
    choosers: Sequence[Chooser] = counted
    if options.chooser == "ranking":
        slowest = _CHOOSER_EPOCHS * max(text.words for text in texts) / _CHOOSER_WORDS_IN_A_SECOND
        budget = _budget(options, _CHOOSER_SHARE, _CHOOSER_EPOCHS, slowest)
        models = [train_lm(text.location, **budget) for text in texts]
        choosers = list(map(Ranking, models, lists, (each.frequency for each in counted)))
    ways, frequency = ((0, 1), (1, 0)), [each.frequency.numpy() for each in counted]
    first = chances = [
        first_chances(alignment, lexicons[a], lists[a], lists[b], reverse=bool(a)) for a, b in ways
    ]
    for number in range(options.rounds + 1):
        tables = [
            Table.of(chances[a], lists[a], lists[b]).balanced(frequency[a], frequency[b]) for a, b in ways
        ]
        glossers = [
            WordByWord(texts[a].language, lists[a], lists[b], tables[a], counted[b], choosers[b])
            for a, b in ways
        ]
        yield glossers
        counts = []
        for glosser, text in zip(glossers, numbered, strict=True) if number < options.rounds else ():
            size = min(len(text), int(_WORDS_IN_A_ROUND / text.lengths.mean()))
            counts.append(glosser.counts(text.take((np.arange(size) + number * size) % len(text)), width=3))
        chances = [reestimated(first[a], counts[a], counts[b], lists[b]) for a, b in ways if counts]


def with_advice_on_texts(alignment: Alignment, texts: Sequence[Monolingual]) -> Alignment:
    """The alignment's own advice is about vectors, which this user never handled."""
    sizes = " and ".join(f"{text.words:,}" for text in texts)
    advice = [
        "Give --dictionary, where 25 word pairs can be enough, or --parallel with a few hundred sentences.",
        f"Use more text: these have {sizes} words, and it takes about a million in each language.",
        "Use texts of one kind and on the same subjects, each in a single language.",
        "Add --overwrite to the next run, if it writes to the same folder.",
    ]
    return replace(alignment, judgement=replace(alignment.judgement, advice=advice))
