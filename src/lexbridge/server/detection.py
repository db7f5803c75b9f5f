"""Tell the served languages apart, knowing only each one's words in order of frequency.

Naive Bayes over a text's words. A listed word has its chance by Zipf's law, and any word has one by its
spelling, from a model of character trigrams.
"""

from __future__ import annotations

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import regex

from lexbridge.text.placeholders import blanked

_WORD = regex.compile(r"[\p{L}\p{M}]{1,30}")
_CHARACTERS_READ, _WORDS_READ = 20_000, 50
_UNSEEN_CHARACTER = 1e-5
_SHARE_LISTED = 0.85  # of the words in running text


def _trigrams(word: str) -> list[str]:
    padded = f"  {word} "
    return [padded[start : start + 3] for start in range(len(word) + 1)]


def _words(text: str) -> list[str]:
    return list(_WORD.findall(unicodedata.normalize("NFC", text.lower())))


class _Profile:
    def __init__(self, words: Sequence[str]) -> None:
        weights: dict[str, float] = {}
        for rank, entry in enumerate(words, 2):
            for word in _words(entry):  # cut as a text will be, at apostrophes too
                weights[word] = weights.get(word, 0) + 1 / rank
        total = sum(weights.values())
        self._listed = {word: _SHARE_LISTED * weight / total for word, weight in weights.items()}
        grams: Counter[str] = Counter()
        contexts: Counter[str] = Counter()
        for trigram, count in Counter(gram for word in weights for gram in _trigrams(word)).items():
            for start in range(3):
                grams[trigram[start:]] += count
                contexts[trigram[start:2]] += count
        self._chances = {gram: count / contexts[gram[:-1]] for gram, count in grams.items()}

    def log_chance(self, word: str) -> float:
        chance, spelt = self._chances.get, 1 - _SHARE_LISTED
        for gram in _trigrams(word):
            spelt *= (
                0.6 * chance(gram, 0) + 0.3 * chance(gram[1:], 0) + 0.1 * chance(gram[2], _UNSEEN_CHARACTER)
            )
        return math.log(self._listed.get(word, 0) + spelt)


class Detector:
    def __init__(self, words: Mapping[str, Sequence[str]]) -> None:
        self._profiles = {code: _Profile(listed) for code, listed in words.items()}

    def detect(self, texts: Iterable[str], among: Sequence[str]) -> list[tuple[str, float]]:
        """Languages with their chances in percent, likeliest first. Without a word, the first gets 0."""
        # Tags, addresses and code would pass for English.
        words = _words(blanked(" ".join(texts)[:_CHARACTERS_READ]))[:_WORDS_READ]
        if not words:
            return [(among[0], 0.0)]
        # Words are not independent evidence, so their sum is damped.
        damping = math.sqrt(len(words))
        scores = {code: sum(map(self._profiles[code].log_chance, words)) / damping for code in among}
        ranked = sorted(scores, key=lambda code: -scores[code])
        odds = [math.exp(scores[code] - scores[ranked[0]]) for code in ranked]
        return [(code, round(100 * odd / sum(odds), 1)) for code, odd in zip(ranked, odds, strict=True)]
