"""What the readers of all formats share."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lexbridge.errors import InputError
from lexbridge.files.lines import codec_name, undecodable

Matrix = NDArray[np.float32]

MAX_DIM = 65_536
MAX_LINE_BYTES = 4 << 20


@dataclass
class Rows:
    """A file's rows as read, before words are normalised and duplicates dropped."""

    words: list[str]
    array: Matrix
    format: str
    total: int | None  # rows in the whole file; None if reading stopped early and no header says
    notes: list[str] = field(default_factory=list)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shown(word: str) -> str:
    """A word for a message: short, and with control characters escaped."""
    return repr(word if len(word) <= 40 else word[:40] + "...")


def check_dim(dim: int, location: str | None) -> None:
    if not 1 <= dim <= MAX_DIM:
        message = f"vectors must have 1 to {MAX_DIM:,} dimensions, not {dim:,}; check that these are vectors"
        raise InputError(message, location)


def row_blocks(count: int, dim: int) -> list[slice]:
    """Runs of rows that fill about a megabyte each."""
    step = max(1, (1 << 18) // dim)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


class Collector:
    """Gathers rows as they arrive. Nothing is allocated on a header's word."""

    def __init__(self, location: str, dim: int, encoding: str = "utf-8") -> None:
        check_dim(dim, location)
        self.location, self.dim, self.encoding = location, dim, codec_name(encoding)
        self.words: list[str] = []
        self.numbers = bytearray()  # grows in place, where a list of blocks would need a second copy
        self._broken = 0

    def add_word(self, token: bytes, line: int | None = None) -> None:
        try:
            word = token.decode(self.encoding)
        except UnicodeDecodeError as error:
            if self.encoding != "utf-8" or error.reason != "unexpected end of data":
                subject = f"word {len(self.words) + 1:,} is " if line is None else ""
                raise InputError(subject + undecodable(self.encoding), self.location, line) from None
            word = token.decode(errors="replace")
            self._broken += 1
        self.words.append(word)

    def finish(self, format: str, claimed: int | None, more: bool) -> Rows:
        """`claimed` is the header's count of rows, and `more` says that reading stopped early."""
        count, notes = len(self.words), []
        total: int | None = count
        if more:
            total = claimed if claimed is not None and claimed > count else None
        elif claimed is not None and claimed != count:
            hint = "; it may be truncated" if claimed > count else ""
            notes.append(f"the header says {counted(claimed, 'word')}, but the file has {count:,}{hint}")
        if self._broken:
            notes.append(
                f"{counted(self._broken, 'word')} cut inside a UTF-8 sequence, now ending in U+FFFD; "
                "if the file is not UTF-8, give --encoding"
            )
        array = np.frombuffer(self.numbers, "<f4").reshape(count, self.dim)
        return Rows(self.words, array, format, total, notes)
