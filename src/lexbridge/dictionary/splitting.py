"""Finding a table's delimiter, and splitting its lines into cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from lexbridge.dictionary.cells import is_number
from lexbridge.dictionary.entries import suffix_of
from lexbridge.dictionary.marks import split_at_marks, usual_mark
from lexbridge.errors import InputError
from lexbridge.files import Location

_SAMPLE = 200  # lines that decide the delimiter, so that a wrong file is refused before it is read whole
BOM = "\ufeff"  # files that were joined have one at the start of each part
DECLARATION = re.compile(r'"?sep=([\t,;|])"?[\t,;]*', re.IGNORECASE)
_VECTOR = re.compile(r"\S+(?:[ \t]+-?[0-9][0-9.eE+-]*){3,}\s*")
_CATALOGUE = re.compile(r'msgid\s*"|<\?xml |<(tmx|xliff)[ >]')
_QUOTED = r'"((?![ \t])(?:[^"]|"")*)"'


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_table(lines: Iterator[str], location: Location, expected: str) -> tuple[list[Row], str]:
    """The rows that hold something, and their delimiter. `expected` describes a row, for messages."""
    lines = (line.removeprefix(BOM) for line in lines)
    head: list[str] = []
    for line in lines:
        head.append(line)
        if line.strip(" \t"):
            break
    declared = DECLARATION.fullmatch(head[-1]) if head else None
    if declared:
        head[-1] = ""
    head += islice(lines, _SAMPLE)
    if at := next((at for at, line in enumerate(head, 1) if _CATALOGUE.match(line)), None):
        remedy = f"export its terms as CSV or TSV, with {expected} on each line"
        raise InputError(f"is PO or XML, which is read only as a corpus; {remedy}", location, at)
    sample = [line for line in head if line.strip()]
    if not declared and suffix_of(location) != ".muse" and (mark := usual_mark(sample)):
        return [Row(*row) for row in split_at_marks([*head, *lines], location)], mark
    delimiter = declared[1] if declared else _find_delimiter(head, location, expected)
    return list(_split(list(chain(head, lines)), delimiter, location)), delimiter


def _find_delimiter(head: list[str], location: Location, expected: str) -> str:
    sample = {n: line.strip(" \t") for n, line in enumerate(head, 1) if line.strip(" \t")}
    lines = list(sample.values())
    if not lines:
        raise InputError(f"is empty; it should have {expected} on each line", location)
    if "\r" in lines[0] and len(lines) == 1:
        raise InputError("its lines end in CR alone; save it with LF or CRLF line ends", location, 1)
    if 2 * sum(bool(_VECTOR.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(f"looks like word vectors; give a file with {expected} on each line", location)
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    if suffix_of(location) == ".muse":
        return " "
    fits = {d: [_fit(line, d) for line in lines] for d in "\t;, "}
    totals = {d: [sum(column) for column in zip(*fit, strict=True)] for d, fit in fits.items()}
    best = max(totals, key=totals.__getitem__)
    misfits = [n for n, fit in zip(sample, fits[best], strict=True) if not fit[0] and sample[n].strip(",;")]
    if not totals[best][0] or len(misfits) > totals[best][0] + 2:  # a short table may have title rows
        raise InputError(
            f"looks like running text or a word list; each line should have {expected}, separated by a tab, "
            "comma, semicolon or space (phrases need tabs or quotes)",
            location,
            misfits[0] if misfits else None,
        )
    if best == ";" and totals[";"] == totals[","]:
        raise InputError(
            "both commas and semicolons could separate the columns; add a first line `sep=,` or `sep=;`",
            location,
            next(iter(sample)),
        )
    return best


def _fit(line: str, delimiter: str) -> tuple[bool, bool, int]:
    """Evidence for a delimiter, strongest first: it gives two cells, two words, and whole numbers."""
    cells: list[str] = []
    with suppress(InputError):
        cells = [cell for row in _split([line], delimiter, "") for cell in row.cells if cell]
    words = sum(not is_number(cell) for cell in cells)
    # Spaces occur in every kind of file, so they count only where nothing else explains them.
    if len(cells) < 2 or (delimiter == " " and (words > 2 or re.match(r"\S*\w[,;] |.*\t", line))):
        return False, False, 0
    return True, words >= 2, len(cells) - words


def _split(lines: Sequence[str], delimiter: str, location: Location) -> Iterator[Row]:
    if delimiter == " ":
        lines = [line.strip(" \t") for line in lines]
    if delimiter in " \t" and not _uses_quotes(lines, delimiter):
        rows: Iterator[tuple[int, list[str]]] = enumerate((line.split(delimiter) for line in lines), 1)
    else:
        rows = parse_csv(lines, delimiter, location)
    for line, cells in rows:
        cells = [cell.strip(" \t\n") for cell in cells if cell or delimiter != " "]
        if any(cells):
            yield Row(line, cells)


def _uses_quotes(lines: Sequence[str], delimiter: str) -> bool:
    """Whether quotes are syntax. Between tabs or spaces they are more often part of the vocabulary."""
    quoting = [line for line in lines if '"' in line]
    cell = f'(?:{_QUOTED}|[^"{delimiter}]*)'
    if not quoting or not all(re.fullmatch(f"{cell}(?:{delimiter}{cell})*", line) for line in quoting):
        return False
    needed = any(re.search('[ \t",;]', text) for line in quoting for text in re.findall(_QUOTED, line))
    return needed or len(quoting) == sum(bool(line.strip()) for line in lines)


def parse_csv(lines: Sequence[str], delimiter: str, location: Location) -> Iterator[tuple[int, list[str]]]:
    ended = (line.rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'is not valid CSV ({error}); close each quote, and write a quote inside a cell as ""',
            location,
            line,
        ) from None
