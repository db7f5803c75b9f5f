"""TSV and CSV."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode

from lexbridge.corpus.columns import Columns, named_columns
from lexbridge.corpus.contents import (
    ONE_COLUMN,
    by_content,
    cells_of,
    language_columns,
    names_labels,
    only_numbers,
)
from lexbridge.corpus.naming import is_known
from lexbridge.corpus.rows import Row, read_rows
from lexbridge.corpus.units import Languages, Units
from lexbridge.dictionary.table import is_text, overflow_check
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.progress import log

_SAMPLE = 200
_TOP = 10  # rows among which a header is looked for


def read_delimited(location: Location, encoding: str, wanted: Languages) -> Units:
    rows = read_rows(location, encoding)
    head = list(islice(rows, _SAMPLE))
    if not head:
        return
    header: list[str] = []
    if found := _find_header(head, location, wanted):
        at, columns = found
        for line, cells in head[:at]:
            log.info("%s, line %d: skipped as a title: %r", location, line, " ".join(cells).strip()[:60])
        header, head = head[at][1], head[at + 1 :]
    usual = mode([len(cells) for _, cells in head if len(cells) > 1] or [2])
    width = len(header) or usual
    if not found:
        columns = by_content(head, width, location, wanted)
    elif usual < width and not any(header[usual:]):
        width = usual
    for at in columns.places:
        if (column := cells_of(head, at)) and only_numbers(column):
            if header and header[at].lower() in ("id", "no"):  # not Indonesian or Norwegian, then
                raise InputError(ONE_COLUMN, location)
            log.warning("%s: column %d is read as sentences, but holds only numbers", location, at + 1)
    overflows = overflow_check([cells for _, cells in head], width, max(columns.places))
    for cells in _checked(chain(head, rows), width, overflows, location):
        alike = cells[0] in header or cells[1] in header
        if alike and (again := _next_header(cells, header, columns, location, wanted)):
            header, columns = cells, again
        else:
            yield columns.layout_of(cells), [cells[at] for at in columns.places]


def _next_header(
    cells: list[str], header: list[str], columns: Columns, location: Location, wanted: Languages
) -> Columns | None:
    """Joined files repeat their header, in any order or with another language."""
    if sorted(cells) == sorted(header):
        return (cells != header and named_columns(cells, location, wanted, sure=True)) or columns
    if any(columns.layout.languages) and all(cell in header or is_known(cell) for cell in cells):
        return named_columns(cells, location, wanted, sure=False)
    return None


def _find_header(head: Sequence[Row], location: Location, wanted: Languages) -> tuple[int, Columns] | None:
    # Above sentences, a language that we know makes a header of its row, as in `fr wol`.
    words = sum(all(len(cell) <= 12 and _is_plain(cell) for cell in cells) for _, cells in head[1:])
    sentences = 2 * words < len(head) - 1
    for at, (line, cells) in enumerate(head[:_TOP]):
        if len(cells) > 3 and len(head) > at + 1 and language_columns(head[at:], len(cells)):
            break
        if columns := named_columns(cells, location, wanted, sure=sentences and any(map(is_known, cells))):
            return at, columns
        below = [others for _, others in head[at + 1 :] if len(others) == len(cells)]
        if below and any(map(names_labels, zip(cells, *below, strict=True))) and not _has_sentence(cells):
            log.info("%s, line %d: read as a header: %r", location, line, " ".join(cells).strip()[:60])
            return at, by_content(head[at + 1 :], len(cells), location, wanted, cells)
        set_apart = at + 1 < len(head) and head[at + 1][0] > line + 1
        caption = cells[0].startswith("#") or cells[0].endswith(":")
        if sum(map(bool, cells)) > 1 and not (set_apart or caption):
            break
    return None


def _is_plain(cell: str) -> bool:
    return cell.islower() or not is_text(cell)


def _has_sentence(cells: Sequence[str]) -> bool:
    return any(cell.count(" ") > 1 and cell.endswith((".", "?", "!")) for cell in cells)


def _checked(
    rows: Iterator[Row], width: int, overflows: Callable[[list[str]], bool], location: Location
) -> Iterator[list[str]]:
    wrong: list[tuple[int, int]] = []
    for line, cells in rows:
        if len(cells) < width or overflows(cells):
            wrong.append((line, len(cells)))
        else:
            yield cells
    if wrong:
        (line, count), *others = wrong
        listed = ", ".join(str(other) for other, _ in others[:5]) + (", ..." if others[5:] else "")
        also = f" ({len(others):,} more such: line {listed})" if others else ""
        raise InputError(
            f"has {count} {'field' if count == 1 else 'fields'} where {width} are expected{also}; give each "
            "row a sentence and its translation, with quotes around any that holds the separator",
            location,
            line,
        )
