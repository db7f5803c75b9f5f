"""What one cell of a table holds: a number, or a word that may have been escaped."""

from __future__ import annotations

import re

_NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
# Apostrophes already there are counted in, so that removing one always gives the word back.
_FORMULA = re.compile(r"'*[-=+@－＝＋＠]")
# Quoting would not stop a script from splitting at these, so Unicode's pictures of them stand in.
_TO_PICTURES = str.maketrans("\t\n\r", "␉␊␍")
_FROM_PICTURES = str.maketrans("␉␊␍", "\t\n\r")


def number(cell: str) -> float | None:
    """The value of a number with a decimal point or comma. `nan` and `inf` are words."""
    return float(cell.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(cell) else None


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def escape(word: str) -> str:
    """The word without tabs and line ends."""
    return word if word.isprintable() else word.translate(_TO_PICTURES)


def make_inert(word: str) -> str:
    """The word as a cell that a spreadsheet will not run as a formula."""
    return "'" + word if _FORMULA.match(word) else word


def restore(cell: str, inert: bool) -> str:
    """Undo `escape`, and `make_inert` too if asked."""
    if inert and cell.startswith("'") and _FORMULA.match(cell):
        cell = cell[1:]
    return cell if cell.isascii() else cell.translate(_FROM_PICTURES)
