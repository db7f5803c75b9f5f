"""Text as word numbers in a temporary file, so that it need not fit in memory."""

from __future__ import annotations

import os
import tempfile
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexbridge import progress
from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines
from lexbridge.files.reading import require_present
from lexbridge.text.segmentation import require_spaces
from lexbridge.text.tokenizer import Tokenizer

Texts = Location | Sequence[Location]
Ids = NDArray[np.int32]

END = 2**31 - 1  # follows each line
_END_BYTES = np.int32(END).tobytes()
_BLOCK = 1 << 22
_MOST_CHUNKS = 1 << 20
_SAMPLE = 20_000
_LONG_LINE = 1 << 16


def listed(texts: Texts) -> list[Location]:
    return [texts] if isinstance(texts, str | os.PathLike) else list(texts)


class _Numbering(dict[str, bytes]):
    """The word numbers in each space-separated chunk. Chunks repeat, so few are ever tokenised."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.numbers: dict[str, int] = {}

    def __missing__(self, chunk: str) -> bytes:
        if len(self) >= _MOST_CHUNKS:
            self.clear()
        numbers = [
            self.numbers.setdefault(token, len(self.numbers)) for token in self._tokenizer.tokens(chunk)
        ]
        self[chunk] = encoded = array("i", numbers).tobytes()
        return encoded


def checked_lines(location: Location, tokenizer: Tokenizer, encoding: str) -> Iterator[str]:
    lines, head, size = read_lines(location, encoding), [], 0
    for line in lines:
        head.append(line)
        if (size := size + len(line) + 1) >= _SAMPLE:
            break
    sample = "\n".join(line[:_SAMPLE] for line in head)
    if len(head) == 1 and sample.count("\r") > 1:
        raise InputError(
            "its lines end in CR alone, as on old Macs; save it with LF or CRLF line ends", location
        )
    if "\0" in sample:
        raise InputError("holds NUL characters, so it is not text in this encoding; see --encoding", location)
    if not tokenizer.tokenized:
        require_spaces(sample, location)
    return chain(head, lines)


@dataclass(frozen=True)
class EncodedText:
    ids: Ids  # a word's place in `words`; `len(words)` for any other word; `END` after each line
    words: list[str]
    counts: NDArray[np.int64]  # of each word, and last of all the others together
    fingerprint: int

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    @classmethod
    def read(
        cls, texts: Texts, tokenizer: Tokenizer, encoding: str = "utf-8-sig", words: list[str] | None = None
    ) -> EncodedText:
        """Encode files with the given vocabulary, or else with all their words, most frequent first."""
        locations = listed(texts)
        for location in locations:
            require_present(location)
        lines = chain.from_iterable(checked_lines(location, tokenizer, encoding) for location in locations)
        with progress.task("Reading the text") as advance:
            ids, seen = _numbered(lines, tokenizer, advance)
        if not seen:
            raise InputError("holds no words", ", ".join(map(str, locations)) or "the text")
        blocks = [ids[start : start + _BLOCK] for start in range(0, len(ids), _BLOCK)]
        counts = sum(np.bincount(block[block != END], minlength=len(seen)) for block in blocks)
        assert isinstance(counts, np.ndarray)
        words = words or [seen[number] for number in np.argsort(-counts, kind="stable").tolist()]
        places = {word: place for place, word in enumerate(words)}
        renumbered = np.array([*(places.get(word, len(words)) for word in seen), END], np.int32)
        fingerprint = zlib.crc32("\n".join(words).encode(errors="replace"))
        for block in blocks:
            block[:] = renumbered.take(block, mode="clip")
            fingerprint = zlib.crc32(block.data, fingerprint)
        totals = np.bincount(renumbered[:-1], counts, len(words) + 1).astype(np.int64)
        return cls(ids, words, totals, fingerprint)


def _pieces(line: str) -> Iterator[str]:
    """A long line, cut at spaces. Split whole, its words would take twenty times its size."""
    start = 0
    while (end := line.find(" ", start + _LONG_LINE)) >= 0:
        yield line[start:end]
        start = end
    yield line[start:]


def _numbered(lines: Iterable[str], tokenizer: Tokenizer, advance: progress.Advance) -> tuple[Ids, list[str]]:
    """Words numbered as they first appear."""
    numbering = _Numbering(tokenizer)
    encode = numbering.__getitem__
    try:
        with tempfile.TemporaryFile(buffering=1 << 20) as file:
            for count, line in enumerate(lines, 1):
                for piece in (line,) if len(line) < _LONG_LINE else _pieces(line):
                    file.write(b"".join(map(encode, piece.split())))
                file.write(_END_BYTES)
                if count % 10_000 == 0:
                    advance(10_000)
            file.write(_END_BYTES)
            file.flush()
            return np.asarray(np.memmap(file, np.int32, "r+")), list(numbering.numbers)
    except OSError as error:
        message = f"cannot hold the encoded text ({error.strerror}); set TMPDIR to a folder with more room"
        raise InputError(message, tempfile.gettempdir()) from None
