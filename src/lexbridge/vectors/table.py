"""The table of words and their vectors."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from numbers import Integral
from typing import Any, BinaryIO
from unicodedata import normalize

from numpy.typing import ArrayLike

from lexbridge.errors import InputError
from lexbridge.files import Location, open_input
from lexbridge.progress import log
from lexbridge.vectors import cleaning, loading, native, saving
from lexbridge.vectors.rows import Matrix, Rows


class Vectors:
    """Distinct NFC words, each with a row of finite float32 numbers, in the order given."""

    words: list[str]
    array: Matrix  # words × dim; may be a read-only memory map
    format: str
    origin: str | None  # where they were loaded from
    total_words: int | None  # rows before any cut, when known
    notes: list[str]  # what loading reported

    def __init__(self, words: Iterable[str], array: ArrayLike) -> None:
        rows = cleaning.clean(cleaning.from_memory(words, array), None)
        self._fill(rows, None)
        self._report(rows.notes)

    @classmethod
    def load(cls, location: Location, max_words: int | None = None, encoding: str = "utf-8-sig") -> Vectors:
        """The first `max_words` rows of a path, a URL, `-` or `hf:OWNER/MODEL`, in any known format."""
        origin = os.fspath(location)
        raw = loading.read(origin, _limit(max_words), encoding)
        rows = cleaning.clean(raw, origin)
        vectors = cls._unchecked(rows, origin)
        vectors._report(rows.notes + _cut_note(len(raw.words), raw.total))
        return vectors

    @classmethod
    def coerce(cls, thing: Any, max_words: int | None = None, encoding: str = "utf-8-sig") -> Vectors:
        """Vectors from a `Vectors`, a location, or gensim's `KeyedVectors` or a model that has them."""
        if isinstance(thing, str | os.PathLike):
            return cls.load(thing, max_words, encoding)
        limit, keyed = _limit(max_words), getattr(thing, "wv", thing)
        if isinstance(thing, Vectors):
            if len(thing) <= limit:
                return thing
            vectors, taken = thing.head(limit), limit
        elif hasattr(keyed, "index_to_key") and hasattr(keyed, "vectors"):
            keys = keyed.index_to_key
            taken = min(limit, len(keys))
            vectors = cls([str(key) for key in keys[:taken]], keyed.vectors[:taken])
            vectors.total_words = len(keys)
        else:
            raise InputError(
                f"cannot take vectors from a {type(thing).__name__}; "
                "give a path, gensim KeyedVectors or Vectors(words, array)"
            )
        vectors._report(_cut_note(taken, vectors.total_words))
        return vectors

    def save(self, path: Location, format: str | None = None, *, half: bool = False) -> None:
        """Write in one of `FORMATS`, by default that of the suffix. `half` is float16, in native files."""
        saving.save(self.words, self.array, path, format, half)

    def head(self, n: int) -> Vectors:
        """The first `n` words, sharing this table's memory."""
        n = _limit(n)
        rows = Rows(self.words[:n], self.array[:n], self.format, self.total_words)
        vectors = self._unchecked(rows, self.origin)
        vectors.notes = list(self.notes)
        return vectors

    @property
    def dim(self) -> int:
        return int(self.array.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each word."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and normalize("NFC", word) in self.index

    def __getitem__(self, word: str) -> Matrix:
        row: Matrix = self.array[self.index[normalize("NFC", word)]]
        return row

    def __repr__(self) -> str:
        return f"Vectors({len(self):,} words × {self.dim}, from {self.origin or 'memory'})"

    @classmethod
    def _unchecked(cls, rows: Rows, origin: str | None) -> Vectors:
        vectors = cls.__new__(cls)
        vectors._fill(rows, origin)
        return vectors

    def _fill(self, rows: Rows, origin: str | None) -> None:
        self.words, self.array, self.format = rows.words, rows.array, rows.format
        self.origin, self.total_words, self.notes = origin, rows.total, []

    def _report(self, notes: list[str]) -> None:
        self.notes += notes
        for note in notes:
            log.warning("%s: %s", self.origin or "vectors", note)


def read_trusted(path: Location) -> Vectors:
    """Open a native file that lexbridge wrote. Its size is checked, but its words and numbers are not."""
    origin = os.fspath(path)
    with open_input(origin) as stream:
        return Vectors._unchecked(native.read(stream, origin, sys.maxsize), origin)


def write_native(vectors: Vectors, stream: BinaryIO, *, half: bool = False) -> None:
    """Write the native format to an open binary stream."""
    stream.writelines(native.encode(vectors.words, vectors.array, half))


def _limit(max_words: object) -> int:
    if max_words is None:
        return sys.maxsize
    if not isinstance(max_words, Integral) or int(max_words) < 1:
        raise InputError(f"--max-words must be a whole number, 1 or more, not {max_words!r}")
    return int(max_words)


def _cut_note(taken: int, total: int | None) -> list[str]:
    if taken == total:
        return []
    whole = "" if total is None else f" of {total:,}"
    return [f"using the first {taken:,}{whole} words; raise --max-words for more"]
