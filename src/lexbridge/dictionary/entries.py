"""Writing an induced dictionary."""

from __future__ import annotations

import csv
import io
import json
import math
import os
import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO, Literal, NamedTuple, get_args

from lexbridge.dictionary.cells import escape, make_inert
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.progress import log

Format = Literal["tsv", "csv", "jsonl", "muse"]
FORMATS: tuple[Format, ...] = get_args(Format)
COLUMNS = ("word", "translation", "score", "confidence", "origin")
_BATCH = 10_000
_OTHER_FORMATS = re.compile(
    r"\.(json|xls[xm]?|ods|numbers|xml|tmx|tbx|xlf|xliff|po|html?|ya?ml|toml|parquet|pkl|db|sqlite|pdf|docx?)"
)
_OTHER_ARCHIVES = re.compile(r"\.(zst|zip|7z|rar|lz4|br|tgz|tar(\.(gz|bz2|xz))?)$")


class Entry(NamedTuple):
    word: str
    translation: str
    score: float
    confidence: float
    given: bool
    """Whether the user supplied this pair."""

    @property
    def origin(self) -> str:
        return _origin(self.given)


def suffix_of(path: Location) -> str:
    """The suffix in lower case, past any that names a compression."""
    name = PurePath(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in (".gz", ".bz2", ".xz", ".zst") else name).suffix


def format_of(path: Location, chosen: Format | None = None) -> Format:
    """The chosen format, or else the one that a file's name asks for; TSV if it names none."""
    if archive := _OTHER_ARCHIVES.search(os.fspath(path).lower()):
        raise InputError(f"{archive[0]} archives are not written; use .gz, .bz2 or .xz", path)
    suffix = suffix_of(path)
    if not chosen and _OTHER_FORMATS.fullmatch(suffix):
        remedy = "end the name in .tsv, .csv (for spreadsheets), .jsonl or .muse, or give --format"
        raise InputError(f"{suffix} files are not written; {remedy}", path)
    return chosen or next((format for format in FORMATS if suffix == f".{format}"), "tsv")


def write_entries(entries: Iterable[Entry], stream: BinaryIO, format: Format = "tsv") -> int:
    """Stream entries as UTF-8 and return how many were written. Only CSV has a header row."""
    if format not in FORMATS:
        raise InputError(f"unknown dictionary format {format!r}; choose from {', '.join(FORMATS)}")
    if format == "csv":
        stream.write((",".join(COLUMNS) + "\r\n").encode("utf-8-sig"))
    seen = written = 0
    entries = iter(entries)
    while batch := list(islice(entries, _BATCH)):
        text = _WRITERS[format](batch)
        stream.write(text.encode(errors="replace"))
        seen += len(batch)
        written += text.count("\n")
    if written < seen:
        log.warning(
            "Left out %d entries whose words hold whitespace; TSV and CSV can hold them", seen - written
        )
    return written


def _tsv(batch: list[Entry]) -> str:
    return "".join(
        f"{escape(word)}\t{escape(other)}\t{score:.4f}\t{confidence:.4f}\t{_origin(given)}\n"
        for word, other, score, confidence, given in batch
    )


def _csv(batch: list[Entry]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        (
            make_inert(escape(word)),
            make_inert(escape(other)),
            f"{score:.4f}",
            f"{confidence:.4f}",
            _origin(given),
        )
        for word, other, score, confidence, given in batch
    )
    return text.getvalue()


def _jsonl(batch: list[Entry]) -> str:
    # Several times faster than encoding a dict for each row.
    quote = json.JSONEncoder(ensure_ascii=False).encode
    return "".join(
        f'{{"word": {quote(word)}, "translation": {quote(other)}, "score": {_json_number(score)}, '
        f'"confidence": {_json_number(confidence)}, "given": {"true" if given else "false"}}}\n'
        for word, other, score, confidence, given in batch
    )


def _muse(batch: list[Entry]) -> str:
    # MUSE and VecMap read with str.split(), which splits at U+00A0 too.
    lines = ((f"{word} {other}\n", [word, other]) for word, other, *_ in batch)
    return "".join(line for line, words in lines if line.split() == words)


def _origin(given: bool) -> str:
    return "given" if given else "induced"


def _json_number(value: float) -> str:
    return f"{value:.4f}" if math.isfinite(value) else "null"


_WRITERS: dict[Format, Callable[[list[Entry]], str]] = {
    "tsv": _tsv,
    "csv": _csv,
    "jsonl": _jsonl,
    "muse": _muse,
}
