"""The pairs of words in a dictionary file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lexbridge.dictionary.cells import is_number
from lexbridge.dictionary.splitting import BOM
from lexbridge.dictionary.table import is_text, read_table, refuse_workbook
from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines
from lexbridge.progress import log

_EXPECTED = "a word and its translation"
_LONGEST_PHRASES = 10  # words on both sides together; a file of mostly longer rows is not a dictionary


def read_pairs(location: Location, encoding: str) -> tuple[list[tuple[str, str]], int]:
    """The pairs, and how many of them `write_entries` marked as induced."""
    refuse_workbook(location)
    lines = read_lines(location, encoding)
    head = list(islice(lines, 10))
    is_json = _json_object(next((line for line in head if line.strip()), ""))
    rows = list((_json_rows if is_json else _table_rows)(chain(head, lines), location))
    pairs = [(word, translation) for _, word, translation, _ in rows if word and translation]
    if not pairs:
        raise InputError(f"has no complete pair; it should have {_EXPECTED} on each line", location)
    if len(pairs) < len(rows):
        # Emptying a cell is how people strike out a wrong row in a spreadsheet.
        first = next(line for line, word, translation, _ in rows if not (word and translation))
        skipped = len(rows) - len(pairs)
        log.warning("%s: skipped %d rows with an empty side, the first on line %d", location, skipped, first)
    return pairs, sum(induced for _, word, translation, induced in rows if word and translation)


def _json_object(line: str) -> dict[str, object]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _json_rows(lines: Iterable[str], location: Location) -> Iterator[tuple[int, str, str, bool]]:
    for line, text in enumerate((text.removeprefix(BOM) for text in lines), 1):
        if not text.strip():
            continue
        match row := _json_object(text):
            case {"word": str(word), "translation": str(other)} | {"source": str(word), "target": str(other)}:
                yield line, word, other, row.get("given") is False
            case _:
                remedy = 'write each line as {"word": "cat", "translation": "chat"}'
                raise InputError(f"is not a JSON object with {_EXPECTED}; {remedy}", location, line)


def _table_rows(lines: Iterator[str], location: Location) -> Iterator[tuple[int, str, str, bool]]:
    table = read_table(lines, location, _EXPECTED)
    sample = [row.cells[:2] for row in table.rows[:200]]
    numbers = sum(is_number(second) and not is_number(first) for first, second in sample)
    sentences = sum(" ".join(cells).count(" ") >= _LONGEST_PHRASES for cells in sample)
    for count, kind in (numbers if len(sample) > 2 else 0, "words with numbers"), (sentences, "running text"):
        if 2 * count > len(sample):
            message = f"looks like {kind}; give a file with {_EXPECTED} on each line"
            raise InputError(message, location, table.rows[0].line)
    for line, cells in table.rows:
        if table.names is None and len(cells) > 2 and is_text(cells[2]):
            raise InputError(
                f"the third column, {cells[2][:60]!r}, is not a score; give each translation its own line, "
                "put phrases in quotes or between tabs, or add a header such as source, target, note",
                location,
                line,
            )
        yield line, cells[0], cells[1], "induced" in cells[2:]
