"""JSON Lines, and JSON arrays."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from lexbridge.corpus.columns import Columns, by_place, named_columns
from lexbridge.corpus.naming import plain_name
from lexbridge.corpus.units import Languages, Layout, Units
from lexbridge.dictionary.splitting import BOM
from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines

_REMEDY = 'write each as {"source": "...", "target": "..."} or {"translation": {"fr": "...", "en": "..."}}'
_ONE_OBJECT = (
    "as a locale file does; give each sentence with its translation as an object on its own line, "
    "or one array of such objects"
)
_TEXT = (str, type(None))
_ARRAY = re.compile(r"\s*\[\s*([\[{\]]|$)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a sentence is harmless


def read_objects(location: Location, encoding: str, wanted: Languages) -> Units:
    @cache
    def columns_of(keys: tuple[str, ...], nested: bool) -> Columns | None:
        named = named_columns(keys, location, wanted, sure=True)
        if named is None and nested and keys:
            return Columns(Layout(str(location), keys), range(len(keys)))
        return named

    positional = by_place((0, 1), location, wanted)
    for place, record in _records(location, encoding):
        columns, values = None, record
        if isinstance(record, dict):
            nested = isinstance(record.get("translation"), dict)
            record = record["translation"] if nested else record
            # A number is no sentence, even under a key such as `ts` that could be a language.
            keys = record if nested else (k if isinstance(v, _TEXT) else "" for k, v in record.items())
            columns, values = columns_of(tuple(keys), nested), list(record.values())
        elif isinstance(record, list) and len(record) == 2:
            columns = positional
        texts = ["" if values[at] is None else values[at] for at in columns.places] if columns else []
        if not columns or not all(isinstance(text, str) for text in texts):
            raise InputError(f"is not a sentence with its translation; {_REMEDY}", f"{location}, {place}")
        if any(not text.isascii() and _SURROGATE.search(text) for text in texts):
            message = r"holds half of a \u surrogate pair, which is no character; remove it"
            raise InputError(message, f"{location}, {place}")
        yield columns.layout_of(values), texts


def _records(location: Location, encoding: str) -> Iterator[tuple[str, Any]]:
    lines = (line.removeprefix(BOM) for line in read_lines(location, encoding))
    objects: list[int] = []
    for number, line in enumerate(lines, 1):
        if _ARRAY.match(line):
            items = _parsed("\n".join(chain([line], lines)), location, number)
            yield from ((f"item {at}", item) for at, item in enumerate(items, 1))
        elif line.strip() == "{":
            raise InputError(f"begins an object of several lines, {_ONE_OBJECT}", location, number)
        elif line.strip():
            objects.append(number)
            yield f"line {number}", _parsed(line, location, number)
    if len(objects) == 1 and plain_name(location).suffix.lower() == ".json":
        raise InputError(f"holds a single object, {_ONE_OBJECT}", location, objects[0])


def _parsed(text: str, location: Location, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep or too long")
        message = f"is not valid JSON ({cause}); give one object on each line, or one array of objects"
        raise InputError(message, location, line + getattr(error, "lineno", 1) - 1) from None
