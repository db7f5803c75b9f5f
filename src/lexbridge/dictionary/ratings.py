"""People's ratings of how similar two words are."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from unicodedata import normalize

from lexbridge.dictionary.cells import is_number, number
from lexbridge.dictionary.table import Table, read_table, refuse_workbook
from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines

_EXPECTED = "two words and a rating"
_RATING_NAME = re.compile(r"sim(ilarity|lex.*)?|relatedness|score|rating|gold|mean|human.*", re.IGNORECASE)
_TAGGED = re.compile(r"(?<=.)-[nvjar]$")


@dataclass(frozen=True)
class Ratings:
    """Two words in NFC and their rating, in file order. `origin` is the file that they came from."""

    rows: list[tuple[str, str, float]]
    origin: str | None = None

    @classmethod
    def load(cls, location: Location, encoding: str = "utf-8-sig") -> Ratings:
        refuse_workbook(location)
        table = read_table(read_lines(location, encoding), location, _EXPECTED)
        column = _rating_column(table, location)
        rows = []
        for line, cells in table.rows:
            rating = number(cells[column]) if column < len(cells) else None
            if rating is None or not cells[0] or not cells[1]:
                found = ", ".join(repr(cell[:40]) for cell in cells[: column + 1])
                raise InputError(f"expected {_EXPECTED}, found {found}; correct or remove it", location, line)
            rows.append((normalize("NFC", cells[0]), normalize("NFC", cells[1]), rating))
        # On only some words, "-n" is spelling, as in "rock-n".
        tagged = [bool(_TAGGED.search(word)) for row in rows for word in row[:2]]
        if sum(tagged) >= 0.9 * len(tagged):
            rows = [(_TAGGED.sub("", a), _TAGGED.sub("", b), rating) for a, b, rating in rows]
        return cls(rows, os.fspath(location))

    def __len__(self) -> int:
        return len(self.rows)


def _rating_column(table: Table, location: Location) -> int:
    named = [column for column, name in enumerate(table.names or [], 2) if _RATING_NAME.fullmatch(name)]
    if len(named) == 1:
        return named[0]
    numeric = {at for _, cells in table.rows for at, cell in enumerate(cells[2:], 2) if is_number(cell)}
    if not numeric:
        message = f"has no ratings; it should have {_EXPECTED} on each line"
    elif len(numeric) == 1 and (table.names is not None or numeric == {2}):
        return numeric.pop()
    else:
        message = "cannot tell which columns to use; name them word1, word2 and similarity in a header row"
    raise InputError(message, location, table.rows[0].line)
