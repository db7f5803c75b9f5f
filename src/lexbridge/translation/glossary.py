"""Terms that the user wants translated in one way."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import regex

from lexbridge.dictionary import Dictionary, DictionaryLike
from lexbridge.translation.lexicon import WORD

GlossaryLike: TypeAlias = "Glossary | DictionaryLike"
_TOKEN = regex.compile(rf"{WORD.pattern}|\S")


def _tokens(text: str) -> list[regex.Match[str]]:
    return list(_TOKEN.finditer(text.replace("’", "'")))


class Glossary:
    """A term in lower case matches any case. One with a capital matches only as it is written."""

    def __init__(self, terms: Dictionary) -> None:
        self._renderings: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._longest: dict[str, int] = {}
        for term, rendering in terms:
            if (key := tuple(token[0] for token in _tokens(term))) and rendering.strip():
                self._renderings[key] = (*self._renderings.get(key, ()), " ".join(rendering.split()))
                self._longest[key[0].lower()] = max(len(key), self._longest.get(key[0].lower(), 0))

    @classmethod
    def coerce(cls, thing: GlossaryLike, encoding: str = "utf-8-sig") -> Glossary:
        return thing if isinstance(thing, Glossary) else cls(Dictionary.coerce(thing, encoding))

    def find(self, text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """The start, end and renderings of each term. Of two that overlap, the first and longest wins."""
        tokens, free = _tokens(text), 0
        written = tuple(token[0] for token in tokens)
        lowered = tuple(word.lower() for word in written)
        for first, word in enumerate(lowered):
            longest = min(self._longest.get(word, 0), len(tokens) - first) if first >= free else 0
            for last in range(first + longest, first, -1):
                listed = self._renderings.get(written[first:last]) or self._renderings.get(
                    lowered[first:last]
                )
                if listed:
                    yield tokens[first].start(), tokens[last - 1].end(), listed
                    free = last
                    break


def occurrences(renderings: tuple[str, ...], text: str) -> list[tuple[int, int, str]]:
    """Where the text has any of the renderings as whole words, in whatever case, and which it has."""
    tokens = _tokens(text)
    lowered = [token[0].lower() for token in tokens]
    found: dict[int, tuple[int, int, str]] = {}
    for rendering in reversed(renderings):
        wanted = [token[0].lower() for token in _tokens(rendering)]
        for first in range(len(tokens)):
            if lowered[first : first + len(wanted)] == wanted:
                found[first] = tokens[first].start(), tokens[first + len(wanted) - 1].end(), rendering
    return sorted(found.values())
