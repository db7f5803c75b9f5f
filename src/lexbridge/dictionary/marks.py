"""Lists typed by hand, with a mark between word and translation: `cat: chat`, `cat = chat`, `cat - chat`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lexbridge.dictionary.cells import is_number
from lexbridge.errors import InputError
from lexbridge.files import Location

# A hyphen within a word, and the colon of a time or a URL, divide nothing.
_MARK = re.compile(r"<?(?:--?|==?)>|[=→↔：]|(?<=\s)(?:--?|[–—])(?=\s)|(?<!\d):(?!//)|:(?=\s)")
_BULLET = re.compile(r'^\s*(?:[-*•]|\d+[.)])\s+(?=[\w"])')
_QUOTES = re.compile(r'^"([^"]*)"$')


def usual_mark(sample: list[str]) -> str | None:
    """The first mark, if most lines are divided by one."""
    marked = [line for line in sample if _is_marked(line)]
    return _MARK.findall(_BULLET.sub("", marked[0]))[0] if 2 * len(marked) > len(sample) else None


def _is_marked(line: str) -> bool:
    word, *rest = _cells(_BULLET.sub("", line))
    if not word or not rest or not rest[0] or is_number(rest[0]) or not all(map(is_number, rest[1:])):
        return False
    return not (re.search("[\t,;]", word) or re.match("[,;]|.*\t", rest[0]))  # or else it is within a cell


def _cells(line: str) -> list[str]:
    return [_QUOTES.sub(r"\1", cell.strip(" \t")) for cell in _MARK.split(line)]


def split_at_marks(lines: list[str], location: Location) -> Iterator[tuple[int, list[str]]]:
    if 2 * sum(bool(_BULLET.match(line)) for line in lines) > sum(map(bool, lines)):  # not just "1. Mai"
        lines = [_BULLET.sub("", line) for line in lines]
    for number, line in enumerate(lines, 1):
        cells = _cells(line)
        if len(cells) > 1 and re.search("[,;]", cells[0] + cells[1]):
            raise InputError(
                f"{line[:60]!r} could hold a phrase or several words; give each translation its own line, "
                "or put tabs between the columns throughout",
                location,
                number,
            )
        if any(cells):
            yield number, cells
