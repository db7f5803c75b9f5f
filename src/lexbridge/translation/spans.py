"""The parts of a line that must reach the translation: placeholders, terms, symbols and numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from lexbridge.text.placeholders import blanked, find_placeholders
from lexbridge.translation.glossary import Glossary
from lexbridge.translation.lexicon import WORD

_CASED = "a-zA-Z\u00c0-\u052f"
NUMBER = re.compile(rf"(?:(?<![\w-])[-−+])?(?<![{_CASED}\d])\d+(?:[.,:/–-]\d+)*")
_DIGIT = re.compile(r"\d")
_NUMBER_OR_CODE = re.compile(
    rf"(?<![{_CASED}])[{_CASED}]++\d[{_CASED}\d]*+(?:\.\d+)*|{NUMBER.pattern}[{_CASED}\d]*+(?!\ufe0f)"
)
_TWO_CAPITALS, _CAPITALS = regex.compile(r"\p{Lu}{2}"), r"\p{Lu}{2,}+"
_SMALL_LETTER = regex.compile(r"\p{Ll}")
# Beside a word in lower case or apart from other capitals, as a sentence in capitals is translated.
_ACRONYM = regex.compile(
    rf"(?<=\p{{Ll}}\b[ '’]){_CAPITALS}\b|\b{_CAPITALS}(?= \p{{Ll}})"
    rf"|(?<!\p{{Lu}}[ '’-])\b{_CAPITALS}\b(?![ '’-]\p{{Lu}}+\b)"
    rf"(?!(?<=(?:^|[.!?…])\W{{0,4}}\p{{Lu}}+)\s?[.!?…])"
)
_UNIT = regex.compile(rf"{WORD.pattern}|\X")
_SYMBOL = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}\u20e3\u2581\ufdd0-\ufdef\p{Cs}]")
_BEYOND_LATIN = re.compile("[©®\u2030-\U0010ffff]")
_MARKUP = re.compile(r"<.*>|\]\(.*\)|[^\w%{]+", re.DOTALL)
_SENTENCES_PER_RARE_MARK = 2000
_APOSTROPHES = "'’ʼ"


class Span(NamedTuple):
    source: str
    renderings: tuple[str, ...]  # any of them will do, and the first is the one to insert
    hidden: bool  # the model gets a slot in its place; otherwise it may first try by itself
    ordered: bool = False

    @classmethod
    def kept(cls, text: str, hidden: bool = True, ordered: bool = False) -> Span:
        return cls(text, (text,), hidden, ordered)

    @property
    def is_copied(self) -> bool:
        return self.renderings == (self.source,)

    @property
    def is_markup(self) -> bool:
        """Tags, emoji and marks, which are no part of speech."""
        return self.is_copied and bool(_MARKUP.fullmatch(self.source))


Found = Iterable[tuple[int, int, Span]]
Parts = list[str | Span]


class Alphabet:
    """The characters that a model has learned to read."""

    def __init__(self, characters: str) -> None:
        self.characters = characters
        self.has_letters, known = any(map(str.isalpha, characters)), set(characters)
        others = {c.upper(): c for c in known if len(c.upper()) == 1}
        others |= {c: seen for seen in _APOSTROPHES if seen in known for c in _APOSTROPHES}
        others |= {c: " " for c in map(chr, range(0x3001)) if c.isspace()}
        self._stand_ins = {ord(c): other for c, other in others.items() if c not in known}
        self._known, self._readable = frozenset(known), frozenset([*known, *others])

    @classmethod
    def of(cls, sentences: Sequence[str]) -> Alphabet:
        """A mark that is seen a few times is not learned, but a rare letter must not hide its word."""
        least = len(sentences) / _SENTENCES_PER_RARE_MARK
        counts = Counter("".join(sentences))
        return cls("".join(sorted({c for c, n in counts.items() if n >= least or WORD.match(c)})))

    def reads(self, text: str) -> bool:
        return self._readable.issuperset(text)

    def folded(self, text: str) -> str:
        return text if self._known.issuperset(text) else text.translate(self._stand_ins)


def split_at(parts: Parts, find: Callable[[str], Found]) -> Parts:
    """Text and spans by turns, beginning and ending with text, which may be empty."""
    split: Parts = []
    for part in parts:
        done = 0
        if isinstance(part, str):
            for start, end, span in find(part):
                split += [part[done:start], span]
                done = end
        split.append(part[done:] if isinstance(part, str) else part)
    return split


def placeholders(text: str) -> Found:
    return [(a, b, Span.kept(text[a:b], ordered=ordered)) for a, b, ordered in find_placeholders(text)]


class Reading(NamedTuple):
    """What an engine can take in."""

    language: str
    alphabet: Alphabet | None  # None for one that passes anything through
    longest: int  # characters in a sentence
    words: Container[str] = ()  # in lower case; a code such as A380 is kept as it is unless it is among them
    is_acronym: Callable[[str], bool] | None = None  # whether to keep a word in capitals as it is


def protected(line: str, reading: Reading, glossary: Glossary | None) -> Parts:
    alphabet = reading.alphabet
    mixed = _TWO_CAPITALS.search(line) and _SMALL_LETTER.search(blanked(line))
    is_acronym = reading.is_acronym if mixed else None

    def plain(text: str) -> bool:
        symbol = _BEYOND_LATIN.search(text) and _SYMBOL.search(text)
        return not symbol and (alphabet is None or alphabet.reads(text))

    def terms(text: str) -> Iterator[tuple[int, int, Span]]:
        for start, end, renderings in glossary.find(text) if glossary else ():
            yield start, end, Span(text[start:end], renderings, hidden=not plain(text[start:end]))

    def unreadable(text: str) -> Found:
        units = () if plain(text) else _UNIT.finditer(text)
        return [(unit.start(), unit.end(), Span.kept(unit[0])) for unit in units if not plain(unit[0])]

    def numbers(text: str) -> Found:
        found = _NUMBER_OR_CODE.finditer(text)
        found = (match for match in found if NUMBER.match(match[0]) or match[0].lower() not in reading.words)
        return [(*match.span(), Span.kept(match[0], hidden=not plain(match[0]))) for match in found]

    def acronyms(text: str) -> Found:
        found = [match for match in _ACRONYM.finditer(text) if is_acronym(match[0])] if is_acronym else []
        return [(m.start(), m.end(), Span.kept(m[0], hidden=not plain(m[0]))) for m in found]

    parts: Parts = [line]
    if (
        not glossary
        and plain(line)
        and not (_DIGIT.search(line) or find_placeholders(line) or acronyms(line))
    ):
        return parts
    for find in (placeholders, terms, numbers, acronyms, unreadable):
        parts = split_at(parts, find)
    return parts
