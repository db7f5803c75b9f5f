"""Words in capitals or Title Case, put in the case that a model has learned to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from unicodedata import normalize

import regex

from lexbridge.text.tokenizer import lowered

_WORD = regex.compile(r"\b\p{LC}[\p{LC}\p{M}]*+\b")  # not a code such as A380
_CASELESS, _MARKS = regex.compile(r"[\p{Lo}--[ªº]]", regex.V1), regex.compile(r"\p{M}")
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek}\p{M}?)\u0301")
_PROSE_END = regex.compile(r"(?<!\.)[.,]$")
_MOST_FORMS, _FAMILIAR_SHARE, _FAMILIAR_ACRONYM = 30_000, 0.05, 5
_SHORT = 3  # a title may leave a word of so many letters in lower case


def usual_forms(sentences: Sequence[str]) -> list[str]:
    """The ways in which words are often written inside a sentence, the commonest first."""
    inner: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for chunk, count in Counter(chunk for sentence in sentences for chunk in sentence.split()[1:]).items():
        for word in _WORD.findall(chunk):
            inner[word] += count
            totals[lowered(word)] += count
    forms = [
        word
        for word, count in inner.most_common()
        if count >= _FAMILIAR_SHARE * totals[lowered(word)]
        or (word[1:].isupper() and count >= _FAMILIAR_ACRONYM)
    ]
    # A button's label may only ever begin a sentence.
    firsts = Counter(first[0] for sentence in sentences if (first := _WORD.search(sentence)))
    forms += [lowered(w) if w.istitle() else w for w, _ in firsts.most_common() if lowered(w) not in totals]
    return forms[:_MOST_FORMS]


def _key(word: str) -> str:
    """Capitals hide the difference between ß and ss, or ı and i, and often leave out accents."""
    key: str = _MARKS.sub("", normalize("NFD", word.upper()))
    return key


class Casing:
    def __init__(self, forms: Sequence[str]) -> None:
        self._forms, self._familiar = forms, frozenset(forms)

    @cached_property
    def _by_capitals(self) -> dict[str, str]:
        forms = self._forms[::-1]
        return {_key(form): form for form in forms} | {form.upper(): form for form in forms}

    def _usual(self, word: str) -> str | None:
        return self._by_capitals.get(word.upper()) or self._by_capitals.get(_key(word))

    def _is_strange(self, word: str) -> bool:
        return word not in self._familiar and self._usual(word) is not None

    def is_acronym(self, capitals: str) -> bool:
        """One that the model lacks. NOT is a stressed word, but two letters, as in US, seldom are."""
        unknown = len(capitals) == 2 or self._usual(capitals) is None
        return bool(self._forms) and capitals not in self._familiar and unknown

    def read(self, sentence: str) -> tuple[str, bool]:
        """The sentence to translate, and whether it was taken out of capitals that its translation needs."""
        if _CASELESS.search(sentence):  # among Chinese words, TRUE is a name
            return sentence, False
        words: list[str] = _WORD.findall(sentence)
        if all(map(str.isupper, words)):
            shouted = any(len(word) > 1 and self._is_strange(word) for word in words)
            return self._with_usual(sentence, words) if shouted else sentence, shouted
        stressed = [word for word in words if len(word) > 1 and word.isupper() and self._is_strange(word)]
        if not all(map(self.is_acronym, stressed)):
            return self._with_usual(sentence, stressed), False
        if any(word[0].islower() and len(word) > _SHORT for word in words):
            return sentence, False
        titled = [word for word in words[1:] if word.istitle() and self._is_strange(word)]
        # A capital may be a name that is also a word, as in "Hello Rose" or "I met Bill Gates."
        is_prose = _PROSE_END.search(sentence) and any(word[0].islower() for word in words)
        return self._with_usual(sentence, titled) if len(titled) > (2 if is_prose else 1) else sentence, False

    def _with_usual(self, sentence: str, changed: Iterable[str]) -> str:
        forms = {word: self._usual(word) or lowered(word) for word in changed}
        start = _WORD.search(sentence).start()
        text: str = _WORD.sub(lambda word: forms.get(word[0], word[0]), sentence)
        return text[:start] + sentence[start] + text[start + 1 :]


def in_capitals(text: str, dotted: bool) -> str:
    """`dotted` is for Turkish and its like, where the capital of i is İ."""

    def raised(word: regex.Match[str]) -> str:
        if word[0].startswith("µ"):  # a unit
            return str(word[0])
        capitals = (word[0].replace("i", "İ") if dotted else word[0]).upper()
        return normalize("NFC", _GREEK_ACCENT.sub("", normalize("NFD", capitals)))

    return str(_WORD.sub(raised, text))
