"""Tell a corpus of sentences from a dictionary, where a command takes either."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import median

from lexbridge.corpus.naming import plain_name
from lexbridge.files import Location, read_lines
from lexbridge.files.writing import is_device

_ONLY_CORPORA = (".tmx", ".po", ".xlf", ".xliff")
_TABLES = (".tsv", ".csv", ".json", ".jsonl")
_LINES = 200
_FIRST_TEXT = re.compile(
    r'\{.*?:\s*"(?P<json>[^"]*)"|"(?P<quoted>[^"]*)"|(?P<cell>[^\t]*)\t|(?P<rest>[^,;]*)'
)


def is_parallel_text(locations: Sequence[Location], encoding: str) -> bool:
    """A dictionary's lines have two words, or a first column of one or two; sentences are longer."""
    if not locations or "://" in str(locations[0]) or is_device(locations[0]):  # these can be read only once
        return False
    suffix = plain_name(locations[0]).suffix.lower()
    if suffix in _ONLY_CORPORA or Path(locations[0]).expanduser().is_dir():
        return True
    if suffix not in _TABLES and len(locations) % 2:
        return False
    lines = [line for line in islice(read_lines(locations[0], encoding), _LINES) if line.strip()]
    firsts = [found[found.lastgroup or 0] for line in lines if (found := _FIRST_TEXT.match(line))]
    return (
        bool(firsts) and median(len(first.split()) > 3 or len(first.encode()) > 40 for first in firsts) > 0.5
    )
