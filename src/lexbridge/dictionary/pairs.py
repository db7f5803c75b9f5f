"""A bilingual dictionary: pairs of a word and one of its translations."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias
from unicodedata import normalize

from lexbridge.dictionary.entries import Entry
from lexbridge.dictionary.reading import read_pairs
from lexbridge.errors import InputError
from lexbridge.files import Location

DictionaryLike: TypeAlias = (
    "Dictionary | Location | Mapping[str, str | Iterable[str]] | Iterable[Sequence[str]]"
)


class Dictionary:
    """Pairs in NFC, in the order given, each once. `origin` is the file that they came from.

    `induced` counts the rows that are marked as lexbridge's own guesses.
    """

    def __init__(self, pairs: Iterable[Sequence[str]], origin: str | None = None, induced: int = 0) -> None:
        self.pairs: list[tuple[str, str]] = list(dict.fromkeys(map(_pair, pairs)))
        self.origin, self.induced = origin, induced

    @classmethod
    def load(cls, location: Location, encoding: str = "utf-8-sig") -> Dictionary:
        """Read a table of words and translations, or JSON Lines. The content tells which."""
        pairs, induced = read_pairs(location, encoding)
        return cls(pairs, os.fspath(location), induced)

    @classmethod
    def coerce(cls, thing: DictionaryLike, encoding: str = "utf-8-sig") -> Dictionary:
        """Take a dictionary, a location, pairs, or a mapping from a word to one translation or several."""
        if isinstance(thing, Dictionary):
            return thing
        if isinstance(thing, str | os.PathLike):
            return cls.load(thing, encoding)
        if isinstance(thing, Mapping):
            return cls((word, other) for word, value in thing.items() for other in _several(value))
        if not isinstance(thing, Iterable):
            raise InputError(f"{thing!r} is not a dictionary; give a path, pairs of words or a mapping")
        items: list[Any] = list(thing)
        return cls(items, induced=sum(isinstance(item, Entry) and not item.given for item in items))

    def swapped(self) -> Dictionary:
        return Dictionary(((translation, word) for word, translation in self), self.origin, self.induced)

    def __len__(self) -> int:
        return len(self.pairs)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self.pairs)

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self):,} pairs{f' from {self.origin}' if self.origin else ''}>"


def _several(value: str | Iterable[str]) -> Iterable[str]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _pair(item: Sequence[str]) -> tuple[str, str]:
    match tuple(_several(item)):
        case (str(word), str(translation), *_):
            return normalize("NFC", word), normalize("NFC", translation)
    raise InputError(f"{item!r} is not a pair of words; give pairs such as ('cat', 'chat')")
