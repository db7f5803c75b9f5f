"""A word by itself. A network that learned from sentences garbles it, so its dictionary has a say."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import regex

from lexbridge.dictionary import Entry
from lexbridge.text.segmentation import UNSPACED
from lexbridge.text.tokenizer import lowered
from lexbridge.translation.engine import Translation
from lexbridge.translation.lexicon import WORD
from lexbridge.translation.model import Side
from lexbridge.translation.slots import capitalised

LookUp = Callable[[list[str], int], list[list[Entry]]]
_LONE = regex.compile(rf"([[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{2,}})\s?([.!?:…]*)", regex.V1)
_CANDIDATES, _SURE, _TIED, _ONCE_A_USE = 8, 0.2, 0.8, 1.1
_LEARNED = -0.3  # from this score on, a phrase may be one that the network has seen


class LoneWords:
    def __init__(self, look_up: LookUp, target: Side, lowercase: bool) -> None:
        self._look_up, self._target, self._lowercase = look_up, target, lowercase

    @cached_property
    def _forms(self) -> dict[str, str]:
        return {lowered(form): form for form in reversed(self._target.forms)}

    def checked(self, sentences: Sequence[str], found: list[list[Translation]]) -> list[list[Translation]]:
        """The network's translations, behind the dictionary's where the two disagree on a lone word."""
        lone = {at: word for at, text in enumerate(sentences) if (word := _LONE.fullmatch(text))}
        if not lone or self._target.lexicon.is_of_characters:
            return found
        checked, listed = list(found), self._look_up([word[1] for word in lone.values()], _CANDIDATES)
        for (at, word), entries in zip(lone.items(), listed, strict=True):
            best = found[at][0]
            if _is_clear(entries) and not _agree(best, entries):
                text = self._cased(entries[0].translation, word[1]) + word[2]
                checked[at] = [
                    Translation(text, max(best.score, math.log(entries[0].confidence))),
                    *found[at],
                ]
        return checked

    def _cased(self, translation: str, word: str) -> str:
        text = self._forms.get(translation, translation)
        if self._lowercase or not word[0].isupper():
            return text
        return "İ" + text[1:] if text[0] == "i" and self._target.has_dotted_capital else capitalised(text)


def _is_clear(entries: list[Entry]) -> bool:
    """Two that tie, or are linked more than once a use, may be the parts of "pomme de terre"."""
    if entries and entries[0].given:
        return True
    first, second, *_ = [*(entry.confidence for entry in entries), 0, 0]
    return first >= _SURE and second < _TIED * first and first + second <= _ONCE_A_USE


def _agree(output: Translation, entries: list[Entry]) -> bool:
    words = WORD.findall(lowered(output.text))
    known = {part for entry in entries for part in WORD.findall(lowered(entry.translation))}
    shared = len(known.intersection(words))
    return shared > 0 and (shared == len(words) or output.score > _LEARNED)
