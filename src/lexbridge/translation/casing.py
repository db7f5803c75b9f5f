"""Text in capitals or Title Case, put in the case that a model has learned to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from lexbridge.text.tokenizer import Tokenizer

_WORD = regex.compile(r"\b\p{LC}[\p{LC}\p{M}]*+\b")  # not a code such as A380
_lower = Tokenizer(lowercase=True).plain
_MOST_FORMS, _FAMILIAR_SHARE = 30_000, 0.05
_SHORT = 3  # a title may leave a word of so many letters in lower case, and a shorter one is often an acronym


def usual_forms(sentences: Sequence[str]) -> list[str]:
    """The ways in which words are often written inside a sentence, the commonest first."""
    inner: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for chunk, count in Counter(chunk for sentence in sentences for chunk in sentence.split()[1:]).items():
        for word in _WORD.findall(chunk):
            inner[word] += count
            totals[_lower(word)] += count
    forms = [word for word, count in inner.most_common() if count >= _FAMILIAR_SHARE * totals[_lower(word)]]
    # A button's label may only ever begin a sentence.
    firsts = Counter(first[0] for sentence in sentences if (first := _WORD.search(sentence)))
    forms += [_lower(w) if w.istitle() else w for w, _ in firsts.most_common() if _lower(w) not in totals]
    return forms[:_MOST_FORMS]


class Casing:
    def __init__(self, forms: Sequence[str]) -> None:
        self._familiar = frozenset(forms)
        self._usual = {_lower(form): form for form in reversed(forms)}

    def _is_strange(self, word: str) -> bool:
        return word not in self._familiar and _lower(word) in self._usual

    def read(self, sentence: str) -> tuple[str, bool]:
        """The sentence to translate, and whether it was taken out of capitals that its translation needs."""
        words: list[str] = _WORD.findall(sentence)
        if all(map(str.isupper, words)):
            if not any(len(word) > 1 and self._is_strange(word) for word in words):
                return sentence, False
            return self._with_usual(sentence, words), True
        strange = [w for w in words if w.isupper() and len(w) >= _SHORT and self._is_strange(w)]
        titled = [word for word in words[1:] if word.istitle() and self._is_strange(word)]
        # One capital may be a name that is also a word, as in "Hello Rose".
        if len(titled) > 1 and not any(word[0].islower() and len(word) > _SHORT for word in words):
            strange += titled
        return self._with_usual(sentence, strange) if strange else sentence, False

    def _with_usual(self, sentence: str, changed: Iterable[str]) -> str:
        forms = {word: self._usual.get(_lower(word), _lower(word)) for word in changed}
        start = _WORD.search(sentence).start()
        text: str = _WORD.sub(lambda word: forms.get(word[0], word[0]), sentence)
        return text[:start] + sentence[start] + text[start + 1 :]


def in_capitals(text: str, dotted: bool) -> str:
    """`dotted` is for Turkish and its like, where the capital of i is İ."""
    capitals: str = _WORD.sub(lambda word: (word[0].replace("i", "İ") if dotted else word[0]).upper(), text)
    return capitals
