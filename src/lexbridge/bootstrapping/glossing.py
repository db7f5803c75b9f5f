"""Word-by-word translation with an alignment alone, and the spelling out that any gloss needs."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import partial

from lexbridge.alignment.model import Alignment
from lexbridge.dictionary import Entry
from lexbridge.options.translation import EngineOptions
from lexbridge.text.tokenizer import Piece, Tokenizer
from lexbridge.translation.engine import Engine, Translation
from lexbridge.translation.spans import Reading
from lexbridge.translation.translator import Language, Translator

_MOST_WORDS, _LONGEST = 20_000, 2000


def spelled(pieces: Sequence[Piece], words: Sequence[str], clinging: Container[str] = ()) -> str:
    """The translated words with the source's spacing and first capital. An empty one is left out."""
    text = ""
    for piece, word in zip(pieces, words, strict=True):
        if word and text:
            elided = text[-1] in "'’" and text[-2:-1].isalpha() and word[0].isalpha() and len(piece.text) > 1
            clings = word in clinging or (word[0] in "'’" and word[1:].isalpha())
            spaced = bool(piece.space) or (text[-1].isalnum() and word[0].isalnum())
            text += " " * (spaced and not clings and not elided)
        text += word
    first = next((place for place, letter in enumerate(text) if letter.isalnum()), len(text))
    capital = next((piece.text[0] for piece in pieces if piece.text[:1].isalnum()), "").isupper()
    return text[:first] + text[first : first + 1].upper() + text[first + 1 :] if capital else text


class Gloss:
    """Each word's best translation. Unknown words, numbers and marks are copied."""

    def __init__(self, alignment: Alignment, reverse: bool) -> None:
        self._alignment, self._reverse = alignment, reverse
        space = alignment.target if reverse else alignment.source
        self.reading = Reading(space.language, None, _LONGEST, {word.lower() for word in space.words})
        self._best: dict[str, Entry] = {}

    def search(self, sentences: Sequence[str], n: int, options: EngineOptions) -> list[list[Translation]]:
        split = [Tokenizer().split(sentence) for sentence in sentences]
        words = {piece.text for pieces in split for piece in pieces if any(map(str.isalpha, piece.text))}
        new = sorted(words - self._best.keys())
        computing = {"device": options.device, "threads": options.threads}
        found = self._alignment.lookup_many(new, 1, reverse=self._reverse, **computing)
        self._best |= {word: entries[0] for word, entries in zip(new, found, strict=True) if entries}
        return [[self._glossed(pieces)] for pieces in split]

    def _glossed(self, pieces: list[Piece]) -> Translation:
        entries = [self._best.get(piece.text) for piece in pieces]
        words = [
            entry.translation if entry else piece.text for piece, entry in zip(pieces, entries, strict=True)
        ]
        return Translation(
            spelled(pieces, words), sum(entry.score for entry in entries if entry) / len(pieces)
        )


def languages(alignment: Alignment, engines: Sequence[Engine | None] = (None, None)) -> list[Language]:
    """The two sides of a translator that looks words up in this alignment, and by default glosses with it."""
    return [
        Language(
            space.language,
            [word.lower() for word in space.words[:_MOST_WORDS]],
            partial(alignment.lookup, reverse=reverse),
            engine or Gloss(alignment, reverse),
        )
        for space, reverse, engine in zip(
            (alignment.source, alignment.target), (False, True), engines, strict=True
        )
    ]


def glossing(alignment: Alignment) -> Translator:
    source, target = languages(alignment)
    return Translator(source, target, verdict=alignment.verdict)
