"""Split text into words and marks, in any script that puts spaces between words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

import regex

# An apostrophe inside a word is a letter, as in Guarani or Ukrainian, except in these common clitics.
_ELIDED = r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|que|su)ll|un)['’](?=[aeiouyhœæ]|\P{ASCII})"
_POSSESSIVE = r"['’]s\b"
_WORD = rf"\w+(?:(?:\u00ad|(?!{_POSSESSIVE})['’])\w+)*"  # here \w takes in combining marks and joiners
_TOKEN = regex.compile(rf"{_ELIDED}(?=\p{{L}})|(?<=\w){_POSSESSIVE}|{_WORD}|\X", regex.IGNORECASE)
_CHUNK = regex.compile(r"[^\s\x1c-\x1f]+")  # what str.split() finds


class Piece(NamedTuple):
    space: str  # before it
    text: str


@dataclass(frozen=True)
class Tokenizer:
    lowercase: bool = False
    tokenized: bool = False

    def _parts(self, chunk: str) -> list[str]:
        return [chunk] if self.tokenized or chunk.isalpha() else _TOKEN.findall(chunk)

    def plain(self, text: str) -> str:
        """Text as models know it: in NFC, and in lower case if that was asked for."""
        return normalize("NFC", text.replace("İ", "i").lower() if self.lowercase else text)

    def tokens(self, line: str) -> list[str]:
        return [part for chunk in self.plain(line).split() for part in self._parts(chunk)]

    def split(self, line: str) -> list[Piece]:
        """The same tokens as they were written, from which `join` restores the line exactly."""
        pieces, end = [], 0
        for chunk in _CHUNK.finditer(line):
            first, *others = self._parts(chunk[0])
            pieces += [Piece(line[end : chunk.start()], first), *(Piece("", part) for part in others)]
            end = chunk.end()
        return [*pieces, Piece(line[end:], "")] if end < len(line) else pieces

    @staticmethod
    def join(pieces: Iterable[Piece]) -> str:
        return "".join(space + text for space, text in pieces)


lowered = Tokenizer(lowercase=True).plain
