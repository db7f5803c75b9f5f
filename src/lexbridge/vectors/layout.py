"""The shape of a text file of vectors, from its first lines."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from lexbridge.errors import InputError

HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")
SAMPLE_LINES = 20
EMBED_FIRST = "run `lexbridge embed` on it first, to train word vectors"

is_number = re.compile(rb"(?i)[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf|infinity)").fullmatch
_is_fraction = re.compile(rb"(?i)[-+]?\d*\.\d+(?:e[-+]?\d+)?|[-+]?\d+e[-+]\d+").fullmatch


class Layout(NamedTuple):
    dim: int
    claimed: int | None  # the header's count of rows
    start: int  # the byte after the header


def count_numbers(line: bytes) -> int:
    """The numbers that end a line. Its first field is a word, however it looks."""
    fields = line.split()
    count = next((n for n, field in enumerate(reversed(fields)) if not is_number(field)), len(fields))
    return count - (count == len(fields) and not line[:1].isspace())


def _is_prose(lines: list[bytes]) -> bool:
    """Lines longer than a pair of words, with few digits. In bytes, as some scripts have no spaces."""
    text = b"".join(lines)
    return len(text) > 20 * len(lines) and 10 * len(re.findall(rb"\d", text)) < len(text)


def find_layout(sample: bytes, location: str) -> Layout:
    header = HEADER.match(sample)
    start = header.end() if header else 0
    lines = [line for line in sample[start:].split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES] if line.strip()]
    if len(lines) == 1 and not header and b"\r" in lines[0].strip():
        raise InputError("lines end in CR alone; convert them to LF, as with tr '\\r' '\\n'", location, 1)
    counts = Counter(map(count_numbers, lines))
    if header:
        dim = int(header[2])
        if len(counts) == 1 and len(lines) > 1 and min(counts) > dim:
            message = f"the header says {dim} dimensions, but the rows have {min(counts)}; correct the header"
            raise InputError(message, location, 1)
        return Layout(dim, int(header[1]), start)
    if not lines:
        raise InputError("the file is empty; check that it was written or downloaded in full", location)
    if len(lines) > 1 and all(_is_fraction(line.split()[0]) for line in lines):
        raise InputError("the rows have numbers but no words; put each row's word before them", location, 1)
    # Words may end in a number and rows may be short, so the commonest count decides.
    dim = max(counts, key=lambda count: (counts[count], count))
    if dim == 0 and _is_prose(lines):
        raise InputError(f"this looks like text, not word vectors; {EMBED_FIRST}", location)
    if dim == 0:
        raise InputError(
            "these are not word vectors; each line must be a word and then its numbers, "
            "with decimal points and separated by spaces or tabs",
            location,
            1,
        )
    return Layout(dim, None, 0)
