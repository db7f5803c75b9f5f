"""TSV and CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import mode

from lexbridge.corpus.columns import Columns, named_columns, unnamed
from lexbridge.corpus.naming import is_known
from lexbridge.corpus.rows import Row, read_rows
from lexbridge.corpus.units import Languages, Units
from lexbridge.dictionary.table import is_text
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
    header: list[str] | None = None
    if found := _find_header(head, location, wanted):
        at, (layout, places) = found
        for line, cells in head[:at]:
            log.info("%s, line %d: skipped as a title: %r", location, line, " ".join(cells).strip()[:60])
        header, head = head[at][1], head[at + 1 :]
        width = len(header)
    else:
        width = mode([len(cells) for _, cells in head if len(cells) > 1] or [2])
        layout, places = unnamed(location, _text_columns(head, width, location))
    for cells in _checked(chain(head, rows), width, location):
        if cells != header:  # joined files repeat it
            yield layout, [cells[at] for at in places]


def _find_header(head: Sequence[Row], location: Location, wanted: Languages) -> tuple[int, Columns] | None:
    # Above sentences, a language that we know makes a header of its row, as in `fr wol`.
    sentences = 2 * sum(max(map(len, cells)) > 12 for _, cells in head[1:]) > len(head) - 1
    for at, (line, cells) in enumerate(head[:_TOP]):
        if columns := named_columns(cells, location, wanted, sure=sentences and any(map(is_known, cells))):
            return at, columns
        below = [others for _, others in head[at + 1 :] if len(others) == len(cells)]
        if below and any(_names_numbers(column) for column in zip(cells, *below, strict=True)):
            return at, unnamed(location, _text_columns(head[at + 1 :], len(cells), location))
        set_apart = at + 1 < len(head) and head[at + 1][0] > line + 1
        caption = cells[0].startswith("#") or cells[0].endswith(":")
        if sum(map(bool, cells)) > 1 and not (set_apart or caption):
            break
    return None


def _names_numbers(column: Sequence[str]) -> bool:
    return is_text(column[0]) and len(column) > 2 and all(cell and not is_text(cell) for cell in column[1:])


def _text_columns(rows: Sequence[Row], width: int, location: Location) -> list[int]:
    """The first two columns that are not numbers, as Tatoeba puts one before each sentence."""
    if width == 2:
        return [0, 1]
    columns = list(zip(*(cells for _, cells in rows if len(cells) == width), strict=True))
    texts = [
        at for at, column in enumerate(columns) if 2 * sum(map(is_text, column)) > sum(map(bool, column))
    ]
    if len(texts) < 2:
        raise InputError(
            "has no two columns of text; give a sentence and its translation on each row", location
        )
    if len(texts) > 2:
        remedy = "to choose others, add a header such as id, source, target"
        log.info(
            "%s: reading columns %d and %d of %d; %s", location, texts[0] + 1, texts[1] + 1, width, remedy
        )
    return texts[:2]


def _checked(rows: Iterator[Row], width: int, location: Location) -> Iterator[list[str]]:
    wrong: list[tuple[int, int]] = []
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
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
