"""From a corpus to an untrained model and the encoded pairs that it learns from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexbridge.corpus import Corpus
from lexbridge.errors import InputError
from lexbridge.options.translation import TranslatorOptions
from lexbridge.text.ragged import Ragged
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.translation.batches import Pairs
from lexbridge.translation.casing import usual_forms
from lexbridge.translation.lexicon import WORD, Lexicon
from lexbridge.translation.model import POSITIONS, Model, Shape, Side
from lexbridge.translation.practice import practice_pairs, real_slots
from lexbridge.translation.settings import Settings
from lexbridge.translation.spans import Alphabet
from lexbridge.translation.tokens import END, RESERVED, SLOTS, SPACE, UNKNOWN, Subwords, Vocabulary, Words

_STUDIED_CHARACTERS = 12_000_000  # of a side, for its vocabulary and alphabet
_LINKS = 6_000_000  # pairs of words, for the lexicon
_ENCODED_AT_ONCE = 20_000
_LEAST_LONGEST = 100
_FOREIGN = str.maketrans(dict.fromkeys(f"{SLOTS}{SPACE}\0", " "))


class Text(NamedTuple):
    """Sentence pairs as a model reads them."""

    sources: list[str]
    targets: list[str]

    @classmethod
    def of(cls, corpus: Corpus, lowercase: bool) -> Text:
        plain, text = Tokenizer(lowercase).plain, cls([], [])
        for pair in corpus:
            for side, sentence in zip(text, real_slots(*map(cleaned, pair)), strict=True):
                side.append(plain(sentence))
        return text


def cleaned(sentence: str) -> str:
    usual = sentence.isprintable() and SPACE not in sentence
    return " ".join((sentence if usual else sentence.translate(_FOREIGN)).split())


def sample(sentences: Sequence[str]) -> Sequence[str]:
    return sentences[:: 1 + sum(map(len, sentences)) // _STUDIED_CHARACTERS]


def lexicons(text: Text, most_links: int = _LINKS) -> tuple[Lexicon, Lexicon]:
    """From an even sample, as the memory grows with the pairs of words that meet."""
    stride = 1 + len(text.sources) // 2000
    few = zip(text.sources[::stride], text.targets[::stride], strict=True)
    links = stride * sum(len(WORD.findall(source)) * len(WORD.findall(target)) for source, target in few)
    return Lexicon.both_ways(*(side[:: 1 + links // most_links] for side in text))


def with_practice(text: Text, lexicon: Lexicon, options: TranslatorOptions) -> Text:
    count, rng = round(options.copy_practice * len(text.sources)), np.random.default_rng([options.seed, 4])
    extra = list(practice_pairs(*text, lexicon, count, rng))
    return Text(text.sources + [pair[0] for pair in extra], text.targets + [pair[1] for pair in extra])


def vocabularies(text: Text, size: int, tokens: str) -> tuple[Vocabulary, Vocabulary]:
    if tokens == "words":  # source words that are seen once teach the unknown token
        return Words.learn(text.sources, size, least=2), Words.learn(text.targets, size, least=1)
    joint = Subwords.learn([*sample(text.sources), *sample(text.targets)], size)
    return joint, joint


def encode(vocabulary: Vocabulary, sentences: Sequence[str]) -> Ragged:
    starts = range(0, max(1, len(sentences)), _ENCODED_AT_ONCE)
    return Ragged.joined(
        [Ragged.of(vocabulary.encode(sentences[at : at + _ENCODED_AT_ONCE])) for at in starts]
    )


def encoded_pairs(text: Text, both: Sequence[Vocabulary], most: int) -> tuple[Pairs, np.ndarray]:
    """The pairs of at most so many tokens on a side, and their rows in the text."""
    pairs = Pairs(encode(both[0], text.sources), encode(both[1], text.targets))
    lengths = np.stack([pairs.sources.lengths, pairs.targets.lengths])
    kept = np.flatnonzero(((lengths > 0) & (lengths <= most)).all(0))
    return pairs if len(kept) == lengths.shape[1] else pairs.take(kept), kept


def side_of(
    language: str, vocabulary: Vocabulary, sentences: Sequence[str], encoded: Ragged, lexicon: Lexicon
) -> Side:
    if not len(encoded):
        raise InputError(
            "every pair has more tokens than --max-tokens; raise it, or split the text in sentences"
        )
    studied = sample(sentences)
    slots = range(len(RESERVED) - len(SLOTS), len(RESERVED))
    seen = np.flatnonzero(np.bincount(encoded.values)).tolist()
    writable = sorted({*seen, *slots, *[UNKNOWN] * isinstance(vocabulary, Words)})
    per_token = np.mean([len(sentence) for sentence in studied]) / encoded.lengths.mean()
    longest = np.clip(
        per_token * np.quantile(encoded.lengths, 0.999), _LEAST_LONGEST, POSITIONS - 2 * len(SLOTS) - 8
    )
    characters = Alphabet.of(studied).characters
    mean = round(float(encoded.lengths.mean()), 2)
    return Side(
        language, vocabulary, [END, *writable], characters, int(longest), mean, lexicon, usual_forms(studied)
    )


def merged(earlier: Side, new: Side) -> Side:
    """What a fine-tuned model knows of a language."""
    return replace(
        new,
        writable=[END, *sorted({*earlier.writable[1:], *new.writable[1:]})],
        characters="".join(sorted({*earlier.characters, *new.characters})),
        longest=max(earlier.longest, new.longest),
        forms=list(dict.fromkeys([*earlier.forms, *new.forms])),
        lexicon=Lexicon(
            earlier.lexicon.words | {w: found for w, found in new.lexicon.words.items() if found}
        ),
    )


def untrained(sides: tuple[Side, Side], settings: Settings, options: TranslatorOptions) -> Model:
    source, target = (len(side.vocabulary) for side in sides)
    shape = Shape(
        options.arch,
        settings.dim,
        settings.encoder_layers,
        settings.decoder_layers,
        settings.heads,
        options.bidirectional,
        source_table=(source, settings.dim) if options.tokens == "words" else None,
        target_table=(target, settings.dim),
    )
    return Model(shape, sides, options.two_way, options.lowercase, options.beam)
