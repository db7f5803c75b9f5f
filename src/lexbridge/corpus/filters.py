"""Leaving out pairs that would teach a translator nothing, or something wrong."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import regex

from lexbridge.corpus.pairs import Corpus
from lexbridge.options.corpus import CorpusOptions
from lexbridge.text.segmentation import HAN, KANA, SOUTH_EAST_ASIAN

# Scripts without spaces, and about how many of their characters say as much as an English word.
_UNSPACED = {HAN: 1.6, KANA: 3.0, SOUTH_EAST_ASIAN + r"\p{Tibetan}": 5.0}
_RUNS = [(regex.compile(f"[{script}]+"), characters) for script, characters in _UNSPACED.items()]
_ANY_UNSPACED = regex.compile(f"[{''.join(_UNSPACED)}]")
_BEYOND_EUROPE = re.compile("[\u0e00-\u1fff\u2e80-\U0010ffff]")  # a quicker first test
_LONGEST_WORD = 40  # characters; keeps a megabyte of base64 from passing as one word


def normal(sentence: str) -> str:
    """The form in which sentences are compared: NFC, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", sentence).split())


def length(sentence: str) -> int:
    """The words in a sentence of normal form, estimated where the script does not show them."""
    if sentence.isascii() or not (_BEYOND_EUROPE.search(sentence) and _ANY_UNSPACED.search(sentence)):
        return max(sentence.count(" ") + bool(sentence), len(sentence) // _LONGEST_WORD)
    words = 0.0
    for script, characters in _RUNS:
        words += sum(max(1, len(run) / characters) for run in script.findall(sentence))
        sentence = script.sub(" ", sentence)
    return round(words) + sum(any(map(str.isalnum, word)) for word in sentence.split())


def filtered(corpus: Corpus, options: CorpusOptions) -> Corpus:
    """The pairs that pass, each once. Its `dropped` adds to that of `corpus`."""
    dropped = Counter(corpus.dropped)
    pairs = _fitting(_matching(corpus, options, dropped), options, dropped)
    kept = Corpus(pairs, corpus.source_lang, corpus.target_lang)
    kept.dropped = dict(dropped)
    return kept


def _matching(corpus: Corpus, options: CorpusOptions, dropped: Counter[str]) -> Iterator[tuple[str, str]]:
    patterns = [
        (side, f"{name} pattern", re.compile(unicodedata.normalize("NFC", pattern)))
        for side, name in enumerate(("source", "target"))
        if (pattern := getattr(options, f"{name}_pattern"))
    ]
    for pair in corpus:
        for side, reason, pattern in patterns:
            found = pattern.search(unicodedata.normalize("NFC", pair[side]))
            if not found:
                dropped[reason] += 1
                break
            if options.keep_match:
                pair = (pair[0], found[0].strip()) if side else (found[0].strip(), pair[1])
        else:
            yield pair


def _fitting(
    pairs: Iterator[tuple[str, str]], options: CorpusOptions, dropped: Counter[str]
) -> Iterator[tuple[str, str]]:
    longest, ratio = options.max_length or math.inf, options.max_ratio or math.inf
    seen: set[int] = set()  # 64-bit hashes, so that the text is not held twice
    for pair in pairs:
        source, target = normal(pair[0]), normal(pair[1])
        short, long = sorted((length(source), length(target)))
        if short < options.min_length:
            dropped["too short"] += 1
        elif long > longest:
            dropped["too long"] += 1
        elif long > ratio * short:
            dropped["length ratio"] += 1
        elif (key := hash((source, target))) in seen:
            dropped["duplicate"] += 1
        else:
            seen.add(key)
            yield pair
