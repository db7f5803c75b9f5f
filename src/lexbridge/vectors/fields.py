"""Parsing a block of text rows, in a few array operations that release the interpreter lock."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbridge.errors import InputError
from lexbridge.vectors.layout import count_numbers, is_number
from lexbridge.vectors.rows import Matrix, counted, shown


class Block(NamedTuple):
    data: bytes  # whole lines; only the file's last may lack its newline
    line: int  # the number of the first


class Parsed(NamedTuple):
    tokens: list[bytes]
    lines: list[int]
    numbers: Matrix
    doubtful: list[int]  # lines whose word is several fields, the last a number


def parse(block: Block, dim: int, location: str) -> Parsed:
    """Each line's last `dim` fields as numbers, and all before them as its word."""
    data = block.data
    codes = np.frombuffer(data, np.uint8)
    gap = np.ones(len(codes) + 2, bool)
    np.less_equal(codes, ord(" "), out=gap[1:-1])
    edges = np.flatnonzero(gap[1:] != gap[:-1]).astype(np.int32)  # each field's start, then its end

    ends = np.append(np.flatnonzero(codes == ord("\n")), len(codes)).astype(np.int32)
    starts = np.append(0, ends[:-1] + 1)
    stops = np.searchsorted(edges, ends, "right") // 2  # fields up to the end of each line
    counts = np.diff(stops, prepend=0)
    rows = np.flatnonzero(counts)
    starts, stops, counts = starts[rows], stops[rows], counts[rows]
    if not len(rows):
        return Parsed([], [], np.empty(0, np.float32), [])
    if counts.min() < dim:
        raise _explain(block, dim, location)
    word_ends = edges[2 * (stops - dim)] - 1
    runs = np.column_stack([counts - dim, np.full(len(rows), dim)]).ravel()
    numbers = _to_floats(data, edges, np.tile([False, True], len(rows)).repeat(runs))
    if numbers is None or (word_ends < starts).any() or not np.isfinite(numbers).all():
        raise _explain(block, dim, location)

    words = [data[start:end] for start, end in zip(starts.tolist(), word_ends.tolist(), strict=True)]
    tokens = [word.strip(b" \t") or word for word in words]
    lines = (rows + block.line).tolist()
    doubtful = [lines[row] for row in np.flatnonzero(counts > dim + 1) if count_numbers(tokens[row])]
    return Parsed(tokens, lines, numbers, doubtful)


def _to_floats(data: bytes, edges: NDArray[np.int32], wanted: NDArray[np.bool_]) -> Any:
    """The wanted fields as float32, or None if one is not a number."""
    import pyarrow as pa

    # The block itself serves as an Arrow column of strings, in which the gaps and the words are null.
    valid = np.packbits(wanted.astype("<u2").view(np.uint8), bitorder="little")
    buffers = [pa.py_buffer(part) for part in (valid, edges, data)]
    try:
        column = pa.Array.from_buffers(pa.binary(), len(edges) - 1, buffers).cast(pa.float32())
    except pa.ArrowInvalid:
        return None
    return np.frombuffer(column.buffers()[1], np.float32, len(column))[::2][wanted]


def _explain(block: Block, dim: int, location: str) -> InputError:
    """The error for the first bad line of a block."""
    lines = block.data.split(b"\n")
    for number, line in enumerate(lines, block.line):
        if problem := _problem(line, dim):
            if number == block.line + len(lines) - 1 and count_numbers(line) < dim:
                problem = "the last row is cut short, so the file is truncated; download or copy it again"
            return InputError(problem, location, number)
    return InputError("a row from here on holds control characters; repair the file", location, block.line)


def _problem(line: bytes, dim: int) -> str | None:
    fields = line.split()
    if not fields:
        return None
    found = count_numbers(line)
    if found < dim and len(fields) <= dim:
        return (
            f"a short row: expected a word and {counted(dim, 'number')}, but found {found:,}; "
            "repair or remove the line, or download the file again if it is truncated"
        )
    for field in fields[-dim:]:
        text = shown(field.decode(errors="replace"))
        if not is_number(field):
            return f"{text} is not a number, written as -0.25 or 1e-3; repair or remove the line"
        if not abs(float(field)) < 2.0**128 - 2.0**103:  # what rounds to a finite float32
            return f"{text} is NaN or infinite as a float32; repair or remove the line"
    return None
