"""One language's text as sentences, and what it shows of how words are written."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.text.encoded import checked_lines
from lexbridge.text.ragged import Ragged
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.translation.layout import layout
from lexbridge.translation.material import cleaned
from lexbridge.translation.slots import Sentence
from lexbridge.translation.spans import Reading

WORDS = Tokenizer(lowercase=True)
LONGEST = 240  # characters in a sentence
_MOST_CHARACTERS, _HELD_OUT, _FEWEST_SENTENCES = 16_000_000, 300, 100
_STUDIED = 30_000


@dataclass(frozen=True)
class Monolingual:
    location: Location
    language: str
    sentences: list[str]  # of a large text, an even sample
    held_out: list[str]
    words: int  # in the whole text
    fingerprint: int

    @classmethod
    def read(cls, location: Location, language: str, encoding: str) -> Monolingual:
        lines: list[str] = []
        stride, size, words, fingerprint = 1, 0, 0, 0
        for number, line in enumerate(filter(str.strip, checked_lines(location, WORDS, encoding))):
            words, fingerprint = words + line.count(" ") + 1, zlib.crc32(line.encode(), fingerprint)
            if number % stride == 0:
                lines.append(line[:_MOST_CHARACTERS])
                if (size := size + len(lines[-1])) > _MOST_CHARACTERS:
                    lines, stride = lines[::2], 2 * stride
                    size = sum(map(len, lines))
        reading = Reading(language, None, LONGEST)
        parts = (part for line in lines for part in layout(cleaned(line), reading, None))
        sentences = list(dict.fromkeys(part.masked for part in parts if isinstance(part, Sentence)))
        if len(sentences) < _FEWEST_SENTENCES:
            raise InputError(
                f"has only {len(sentences)} different sentences; tens of thousands are needed", location
            )
        sentences = [sentences[row] for row in np.random.default_rng(0).permutation(len(sentences)).tolist()]
        held = min(_HELD_OUT, len(sentences) // 10)
        return cls(location, language, sentences[held:], sentences[:held], words, fingerprint)


@dataclass(frozen=True)
class Wordlist:
    """Lower-cased words. Three numbers follow theirs: for any other word, a sentence's edge, and nothing."""

    words: list[str]
    forms: list[str]  # as each is most often written inside a sentence
    clinging: list[str]  # marks that have no space before them

    @classmethod
    def of(cls, words: list[str], sentences: Sequence[str], given: Sequence[str]) -> Wordlist:
        """The `given` words are added, and keep their case if the text lacks them."""
        written = Counter(piece for sentence in sentences[:_STUDIED] for piece in WORDS.split(sentence)[1:])
        forms = {WORDS.plain(word): word for word in given}
        words = list(dict.fromkeys([*words, *forms]))
        spaces: dict[str, str] = {}
        for (space, text), _ in reversed(written.most_common()):
            forms[WORDS.plain(text)], spaces[text] = text, space
        clinging = [text for text, space in spaces.items() if not space and text in ",.;:!?)]…%»”"]
        return cls(words, [forms.get(word, word) for word in words], clinging)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @property
    def other(self) -> int:
        return len(self.words)

    @property
    def edge(self) -> int:
        return len(self.words) + 1

    @property
    def nothing(self) -> int:
        return len(self.words) + 2

    def numbered(self, sentences: Sequence[str]) -> Ragged:
        rows, other = self.rows, self.other
        return Ragged.of([[rows.get(word, other) for word in WORDS.tokens(text)] for text in sentences])
