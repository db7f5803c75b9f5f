"""The rows of a TSV or CSV file of sentences, which are full of the marks that could divide them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lexbridge.corpus.naming import plain_name
from lexbridge.dictionary.splitting import BOM, DECLARATION, parse_csv
from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

_SAMPLE = 200
_HIDDEN_CR = "\udc0d"  # the csv module would end a line at CR; no decoded text holds a lone surrogate
_QUOTED = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?![^\t\n])')


def all_lines(location: Location, encoding: str) -> list[str]:
    lines = [line.removeprefix(BOM) for line in read_lines(location, encoding)]
    if lines and lines[0].count("\0") > 1:
        message = "holds NUL bytes, as UTF-16 does; name the file's encoding with --encoding (utf-16-le, ...)"
        raise InputError(message, location, 1)
    if len(lines) == 1 and lines[0].count("\r") > 1:
        raise InputError("its lines end in CR alone; save it with LF or CRLF line ends", location, 1)
    return lines


def read_rows(location: Location, encoding: str) -> Iterator[Row]:
    """The rows that hold something."""
    lines = all_lines(location, encoding)
    if declared := lines and DECLARATION.fullmatch(lines[0]):
        delimiter, lines[0] = declared[1], ""
    elif plain_name(location).suffix.lower() == ".tsv" and any("\t" in line for line in lines[:_SAMPLE]):
        delimiter = "\t"
    else:
        delimiter = max("\t;,|", key=lambda mark: _evidence(lines[:_SAMPLE], mark))
    return _split(lines, delimiter, location)


def _evidence(lines: Sequence[str], delimiter: str) -> tuple[int, bool]:
    """How many rows it divides alike, and whether it ever lacks the space that follows punctuation."""
    widths: Counter[int] = Counter()
    with suppress(InputError):  # the sample may end inside quotes
        for _, cells in _split(lines, delimiter, ""):
            widths[len(cells)] += len(cells) > 1
    tight = delimiter == "\t" or any(line.count(delimiter) > line.count(f"{delimiter} ") for line in lines)
    return max(widths.values(), default=0), tight


def _split(lines: Sequence[str], delimiter: str, location: Location) -> Iterator[Row]:
    rows: Iterator[Row]
    if delimiter == "\t" and not _quotes_are_syntax(lines):
        rows = enumerate((line.split("\t") for line in lines), 1)
    else:
        parsed = parse_csv([line.replace("\r", _HIDDEN_CR) for line in lines], delimiter, location)
        rows = ((line, [cell.replace(_HIDDEN_CR, "\r") for cell in cells]) for line, cells in parsed)
    for line, cells in rows:
        cells = [cell.strip(" \t") for cell in cells]
        if any(cells):
            yield line, cells


def _quotes_are_syntax(lines: Sequence[str]) -> bool:
    """Whether a spreadsheet or CSV library wrote these tabs. Otherwise quotes belong to the sentences."""
    quoting = [line for line in lines if '"' in line]
    text = "\n".join(quoting)
    if not quoting or '"' in _QUOTED.sub("", text):
        return False
    cells = _QUOTED.findall(text)
    if any("\n" in cell for cell in cells):  # or else a quotation that runs over two whole rows
        return len({line.count("\t") for line in lines if line}) > 1
    every_row = len(quoting) == sum(bool(line.strip()) for line in lines)
    return every_row or any('""' in cell for cell in cells) or all(re.search("[\t\r,;]", c) for c in cells)
