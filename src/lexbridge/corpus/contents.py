"""What a table's columns hold, judged by their cells: sentences, labels or languages."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexbridge.corpus.columns import Columns, by_place, is_aside
from lexbridge.corpus.naming import is_known, is_tag
from lexbridge.corpus.rows import Row
from lexbridge.corpus.units import Languages
from lexbridge.dictionary.table import is_text
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.progress import log

ONE_COLUMN = "has no two columns of text; give a sentence and its translation on each row"
# menu.open, s12, a date, a URL, Tatoeba's attribution
_KEY = re.compile(r"(?a)(?=[!-~]+$).*(\d|_|\w[./:]+\w|[a-z][A-Z])|CC[- ]?(BY|0)")


def _is_label(cell: str) -> bool:
    return not is_text(cell) or bool(_KEY.match(cell))


def names_labels(column: Sequence[str]) -> bool:
    name, *cells = column
    if len(cells) < 2 or not all(cells) or not is_text(name):
        return False
    return only_numbers(cells) or (is_aside(name) and all(map(_is_label, cells)))


def only_numbers(cells: Sequence[str]) -> bool:
    return not any(map(is_text, cells))


def cells_of(rows: Sequence[Row], at: int) -> list[str]:
    return [cells[at] for _, cells in rows if at < len(cells) and cells[at]]


def language_columns(rows: Sequence[Row], width: int) -> list[int]:
    """Two columns that name each row's languages, as in `fra eng Bonjour. Hello.`"""
    columns = [cells_of(rows, at) for at in range(width)]
    tags = [at for at, cells in enumerate(columns) if _holds_languages(cells)]
    texts = sum(any(map(is_text, cells)) for cells in columns)
    return tags if len(tags) == 2 and texts > 3 and any(is_known(columns[at][0]) for at in tags) else []


def _holds_languages(cells: Sequence[str]) -> bool:
    """Short words look like tags, but do not repeat as much."""
    names = set(cells)
    repeated = 2 * len(names) <= len(cells)
    return bool(names) and all(is_known(n) or (is_tag(n) and (repeated or len(n) > 3)) for n in names)


def by_content(
    rows: Sequence[Row], width: int, location: Location, wanted: Languages, names: Sequence[str] = ()
) -> Columns:
    """The first two columns that are not numbers, keys or categories, which may stand before a sentence."""
    if width == 2:
        return by_place([0, 1], location, wanted, names)
    rows = [row for row in rows if len(row[1]) == width]
    tags = language_columns(rows, width) if width > 3 else []
    columns = {at: cells_of(rows, at) for at in range(width) if at not in tags}
    texts = [at for at, cells in columns.items() if 2 * sum(map(is_text, cells)) > len(cells)]
    if len(texts) < 2:
        raise InputError(ONE_COLUMN, location)
    likeliest = sorted(texts, key=lambda at: _holds_labels(columns[at]))[:2]
    first, second = sorted(likeliest)
    if len(texts) > 2:
        remedy = "to choose others, add a header such as id, source, target"
        log.info("%s: reading columns %d and %d of %d; %s", location, first + 1, second + 1, width, remedy)
    found = by_place([first, second], location, wanted, names)
    return found._replace(tags=tags or found.tags)


def _holds_labels(cells: Sequence[str]) -> bool:
    return 2 * sum(map(_is_label, cells)) > len(cells) or 20 * len(set(cells)) <= len(cells)
