"""A word by itself. A network that learned from sentences garbles it, so its dictionary has a say."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import regex

from lexbridge.dictionary import Entry
from lexbridge.text.segmentation import UNSPACED
from lexbridge.translation.casing import Casing
from lexbridge.translation.engine import Translation
from lexbridge.translation.lexicon import WORD
from lexbridge.translation.model import Side
from lexbridge.translation.slots import capitalised

LookUp = Callable[[list[str], int], list[list[Entry]]]
_LONE = regex.compile(rf"([[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{2,}})\s?([.!?:…]*)", regex.V1)
_CANDIDATES, _SURE, _FUNCTION_WORDS = 8, 0.2, 25
_LEARNED = -0.3  # from this score on, a phrase may be one that the network has seen


class LoneWords:
    def __init__(self, look_up: LookUp, target: Side) -> None:
        self._look_up, self._casing = look_up, Casing(target.forms)
        self._function_words = {form.lower() for form in target.forms[:_FUNCTION_WORDS]}
        self._has_words = not target.lexicon.is_of_characters

    def checked(self, sentences: Sequence[str], found: list[list[Translation]]) -> list[list[Translation]]:
        """The network's translations, behind the dictionary's where the two disagree on a lone word."""
        lone = {at: word for at, text in enumerate(sentences) if (word := _LONE.fullmatch(text))}
        if not lone or not self._has_words:
            return found
        checked, listed = list(found), self._look_up([word[1] for word in lone.values()], _CANDIDATES)
        for (at, word), entries in zip(lone.items(), listed, strict=True):
            best = found[at][0]
            if entries and entries[0].confidence >= _SURE and not self._agree(best, entries):
                text = self._casing.usual(entries[0].translation) or entries[0].translation
                text = capitalised(text) if word[1][0].isupper() else text
                score = max(best.score, math.log(entries[0].confidence))
                checked[at] = [Translation(text + word[2], score), *found[at]]
        return checked

    def _agree(self, output: Translation, entries: list[Entry]) -> bool:
        """Function words may come before it, as in "pomme de terre"."""
        words = WORD.findall(output.text.lower())
        known = {part for entry in entries for part in WORD.findall(entry.translation.lower())}
        if output.score > _LEARNED:
            return not known.isdisjoint(words)
        return bool(words) and words[-1] in known and set(words) <= known | self._function_words
