"""Tell a corpus of sentences from a dictionary, where a command takes either."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mean

from lexbridge.corpus.filters import length, normal
from lexbridge.corpus.naming import plain_name
from lexbridge.corpus.pairs import Corpus
from lexbridge.errors import InputError
from lexbridge.files import Location, read_lines
from lexbridge.files.writing import is_device

_ONLY_CORPORA = (".tmx", ".po", ".xlf", ".xliff")
_TABLES = (".tsv", ".csv", ".json", ".jsonl")
_LOOKED_AT = 500
_ENTRY = re.compile(
    r"""\s*(?:[^\s,;]+[ ,;]+[^\s,;]*\w(?:[ ,;]+-?\.?\d.*)?|.*\t.*|[{"].*[}"]|[^,;]+[,;]\S.*)\s*"""
)


def is_parallel_text(locations: Sequence[Location], encoding: str) -> bool:
    """A table is a corpus if a third of its rows have three words on each side. Two plain files are one
    unless nearly every line has the columns of a dictionary."""
    if not locations or "://" in str(locations[0]) or is_device(locations[0]):  # these can be read only once
        return False
    suffix = plain_name(locations[0]).suffix.lower()
    if suffix in _ONLY_CORPORA or Path(locations[0]).expanduser().is_dir():
        return True
    if suffix in _TABLES:
        try:
            pairs = islice(Corpus.load(locations[0], encoding=encoding), _LOOKED_AT)
        except InputError:
            return False
        return mean(min(length(normal(text)) for text in pair) > 2 for pair in pairs) > 0.3
    lines = [line[:1000] for line in islice(read_lines(locations[0], encoding), _LOOKED_AT) if line.strip()]
    return (
        len(locations) % 2 == 0 and bool(lines) and mean(bool(_ENTRY.fullmatch(line)) for line in lines) < 0.9
    )
