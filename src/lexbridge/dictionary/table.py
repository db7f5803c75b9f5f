"""A table with two columns of words, freed of its titles, header and index."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mode

from lexbridge.dictionary.cells import is_number, restore
from lexbridge.dictionary.entries import COLUMNS, suffix_of
from lexbridge.dictionary.headers import names_one_language, names_other_languages, word_columns
from lexbridge.dictionary.splitting import Row, split_table
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.progress import log

_TOP = 20  # rows among which titles and the header are looked for
_CAPTION = re.compile(r"#.*|.*:\t.*|[A-Z].*[ 0-9].*")


@dataclass(frozen=True)
class Table:
    """Each row has the two words first, then its other cells. `names` names those, given a header."""

    rows: list[Row]
    names: list[str] | None


def read_table(lines: Iterator[str], location: Location, expected: str) -> Table:
    """`expected` describes a row, for messages."""
    rows, delimiter = split_table(lines, location, expected)
    rows = _without_margin(rows)
    start, header = _find_start(rows, delimiter)
    note = log.info if header else log.warning  # with no header below it, a title may be a broken entry
    for line, cells in rows[:start]:
        note("%s, line %d: skipped as a title or header: %r", location, line, " ".join(cells).strip()[:60])
    rows = list(_without_repeats(rows[start:], header, location)) if header else rows[start:]
    if not rows:
        raise InputError(f"has no entries; it should have {expected} on each line", location)

    named = word_columns(header) if header else None
    indexed = _has_index(rows, header)
    if indexed and header and header[0].lower() == "id" and named and 0 in named:  # not Indonesian, then
        named = None
    source, target = named or ((1, 2) if indexed else (0, 1))
    width = max(len(row.cells) for row in rows) if header is None else len(header)
    others = [column for column in range(int(indexed), width) if column not in (source, target)]
    overflows = overflow_check([row.cells for row in rows], width, max(source, target))
    inert = delimiter in ",;" or header == list(COLUMNS)
    for line, cells in rows:
        if len(cells) <= max(source, target):
            raise InputError(
                f"{delimiter.join(cells)[:60]!r} has too few columns; "
                f"give {expected}, separated by {delimiter!r} as on the other lines",
                location,
                line,
            )
        if overflows(cells):
            raise InputError(
                f"has more columns than the header; put quotes around cells that hold {delimiter!r}",
                location,
                line,
            )
        if "\n" in cells[source] or "\n" in cells[target]:
            remedy = 'remove the line break, or write the word " as """"'
            raise InputError(f"a quoted word runs past the line end; {remedy}", location, line)
        words = restore(cells[source], inert), restore(cells[target], inert)
        cells[:] = *words, *(cells[column] for column in others if column < len(cells))
    return Table(rows, None if header is None else [header[column] for column in others])


def overflow_check(sample: Sequence[list[str]], width: int, last: int) -> Callable[[list[str]], bool]:
    """A test of whether a row has a delimiter too many, where `last` is the last column that is read.

    One can push a cell into a final column that other rows leave empty, and only an empty cell sticks out.
    """
    usual = max(width, mode(map(len, sample or [[]])))
    sparse = any(not any(cells[usual - 1 : usual]) for cells in sample)
    return lambda cells: any(cells[last + 1 if sparse and len(cells) > usual else width :])


def refuse_workbook(location: Location) -> None:
    if suffix_of(location) in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError("is a spreadsheet workbook; save the sheet as CSV (UTF-8)", location)


def _without_repeats(rows: list[Row], header: list[str], location: Location) -> Iterator[Row]:
    """Joined files repeat their header."""
    names = set(header) - {""}
    for row in rows:
        if names.isdisjoint(row.cells):
            yield row
        elif names_other_languages(row.cells, header):
            message = "a second header names other languages; give each pair of languages its own file"
            raise InputError(message, location, row.line)
        elif sorted(row.cells) != sorted(header):
            yield row
        elif row.cells != header:
            remedy = "give the rows below it the order of the first header, and remove it"
            raise InputError(f"the header comes again in another order; {remedy}", location, row.line)


def _without_margin(rows: list[Row]) -> list[Row]:
    """Drop the empty columns to the left of a table that does not start in a sheet's first column."""
    while rows and not any(row.cells[0] for row in rows):
        rows = [Row(line, cells[1:]) for line, cells in rows]
    return rows


def _find_start(rows: list[Row], delimiter: str) -> tuple[int, list[str] | None]:
    """How many rows come before the entries, and the header among them."""
    start = None
    for at, (line, cells) in enumerate(rows[:_TOP]):
        below = rows[at + 1 : at + 4]
        if _is_header(cells, below):
            return at + 1, cells
        filled = [cell for cell in cells if cell]
        prose = delimiter == " " and sum(not is_number(cell) for cell in cells) > 2
        if len(filled) < 2 or prose:
            continue
        start = at if start is None else start
        # "Exported:,2024-05-01" has the shape of a pair, and is a title only if a header follows.
        set_apart = bool(below) and below[0].line > line + 1
        if not (set_apart or "" in cells[:2] or _CAPTION.fullmatch("\t".join(filled))):
            break
    return start or 0, None


def _is_header(cells: list[str], below: list[Row]) -> bool:
    if below and not cells[0] and all(cells[1:3]) and _has_index(below, None):
        return True
    if len(cells) > 2 and is_number(cells[2]):
        return False
    if word_columns(cells):
        return True
    if names_one_language(cells) and not all(row.cells[0].istitle() for row in below):
        return True
    if not below or any(map(is_number, cells)) or any(len(row.cells) != len(cells) for row in below):
        return False
    # Unknown names still show as text above a column of numbers.
    return any(
        is_text(name) and all(is_number(row.cells[column]) for row in below)
        for column, name in enumerate(cells[2:], 2)
    )


def is_text(cell: str) -> bool:
    """Neither a number nor one of the usual marks for a missing number."""
    return not is_number(cell.rstrip("% ")) and cell.lower() not in ("", "-", "na", "n/a", "nan", "null")


def _has_index(rows: list[Row], header: list[str] | None) -> bool:
    """Whether the first column only numbers the rows, as pandas and R write it."""
    if not all(len(cells) > 2 and cells[0].isdecimal() for _, cells in rows):
        return False
    unnamed = header is not None and not header[0]
    return unnamed or 2 * sum(is_text(cells[2]) for _, cells in rows) > len(rows)
