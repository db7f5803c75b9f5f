"""From the paths that a user gives to the reader of each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from lexbridge import results
from lexbridge.corpus.aligned import read_aligned
from lexbridge.corpus.delimited import read_delimited
from lexbridge.corpus.naming import couple_languages, is_tag, plain_name
from lexbridge.corpus.objects import read_objects
from lexbridge.corpus.po import read_po
from lexbridge.corpus.storage import read_split
from lexbridge.corpus.tmx import read_tmx
from lexbridge.corpus.units import Languages, Units
from lexbridge.corpus.xliff import read_xliff
from lexbridge.dictionary.table import refuse_workbook
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.files.reading import require_present

_READERS: dict[str, Callable[[Location, str, Languages], Units]] = {
    ".tsv": read_delimited,
    ".csv": read_delimited,
    ".json": read_objects,
    ".jsonl": read_objects,
    ".tmx": read_tmx,
    ".po": read_po,
    ".xlf": read_xliff,
    ".xliff": read_xliff,
}
_TABLES = " ".join(_READERS)


def is_table(location: Location) -> bool:
    return plain_name(location).suffix.lower() in _READERS


def tables_in(folder: Location) -> list[Path]:
    """The tables in and below a folder, except hidden ones and those of result folders."""
    folder = Path(folder).expanduser()
    if _written_here(folder):
        return []
    tables: list[Path] = []
    try:
        for entry in sorted(entry for entry in folder.iterdir() if not entry.name.startswith(".")):
            if entry.is_dir() and not entry.is_symlink():
                tables += tables_in(entry)
            elif is_table(entry):
                tables.append(entry)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check its permissions", folder) from None
    return tables


def _written_here(folder: Location) -> bool:
    return results.is_result(folder) or (Path(folder).expanduser() / results.MARKER).exists()


def read_units(locations: Sequence[Location], encoding: str, wanted: Languages, split: str) -> Units:
    """Everything in the files, in their order. Of a `prepare` folder, only `split`."""
    for location in locations:
        require_present(location)
        refuse_workbook(location)
    waiting = list(locations)
    while waiting:
        location = waiting.pop(0)
        if _written_here(location):
            yield from read_split(location, split)
        elif Path(location).expanduser().is_dir():
            if not (tables := tables_in(location)):
                remedy = "name two line-aligned files in it, the source first"
                raise InputError(f"this folder has no tables ({_TABLES}); {remedy}", location)
            waiting[:0] = tables
        elif is_table(location):
            yield from _READERS[plain_name(location).suffix.lower()](location, encoding, wanted)
        elif waiting and not is_table(waiting[0]):
            _refuse_one_language(location, waiting[0], locations)
            yield from read_aligned(location, waiting.pop(0), encoding, wanted)
        else:
            remedy = f"name its translations after it, or give a table one of the endings {_TABLES}"
            raise InputError(f"is only one side of a corpus; {remedy}", location)


def _refuse_one_language(source: Location, target: Location, locations: Sequence[Location]) -> None:
    """`*.en *.fr` would pair English with English, and split files often have equal lengths."""
    own, other = (plain_name(location).suffix[1:] for location in (source, target))
    if own != other or not is_tag(own) or all(couple_languages(source, target, (None, None))):
        return
    endings = {plain_name(location).suffix[1:] for location in locations if not is_table(location)}
    if any(map(is_tag, endings - {own})):
        message = f"would be paired with {target}, of the same language"
        raise InputError(f"{message}; name each file's translation right after it", source)
