"""The files of a `prepare` folder."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexbridge import results
from lexbridge.corpus.aligned import read_aligned
from lexbridge.corpus.naming import is_tag
from lexbridge.corpus.objects import read_objects
from lexbridge.corpus.units import Layout, Units
from lexbridge.files import Location, atomic_write

if TYPE_CHECKING:
    from lexbridge.corpus.pairs import Corpus, Splits

SPLITS = ("train", "valid", "test")


def write_splits(folder: Path, splits: Splits, record: dict[str, Any]) -> None:
    """Write into a claimed folder."""
    files: dict[str, list[str]] = {}
    manifest = splits.summary() | record | {"files": files}
    with results.writing(folder, results.CORPUS, manifest) as data:
        for name in SPLITS:
            files[name] = [f"{data.name}/{file}" for file in _write_split(data, name, getattr(splits, name))]


def _write_split(data: Path, name: str, corpus: Corpus) -> list[str]:
    """Two line-aligned files, and JSON Lines as well if lines cannot hold the sentences exactly."""
    endings = [corpus.source_lang or "", corpus.target_lang or ""]
    if not all(map(is_tag, endings)) or endings[0].lower() == endings[1].lower():
        endings = ["source", "target"]
    files, exact = [f"{name}.{ending}" for ending in endings], True
    for file, sentences in zip(files, (corpus.sources, corpus.targets), strict=True):
        lines = [sentence.replace("\n", " ").replace("\r", " ").strip(" \t\ufeff") for sentence in sentences]
        exact = exact and lines == sentences
        _write_lines(data / file, lines)
    if not exact:
        files.append(f"{name}.jsonl")
        objects = ({"source": source, "target": target} for source, target in corpus)
        _write_lines(data / files[-1], map(json.JSONEncoder(ensure_ascii=False).encode, objects))
    return files


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_write(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def read_split(folder: Location, split: str) -> Units:
    manifest = results.read_manifest(folder, results.CORPUS)
    data = results.data_folder(folder, manifest)
    with results.reading(folder):
        layout = Layout(str(folder), (manifest["source_lang"], manifest["target_lang"]), guessed=(0, 1))
        source, target, *exact = (data / Path(file).name for file in manifest["files"][split])
    if exact:
        units = read_objects(exact[0], "utf-8", (None, None))
    else:
        units = read_aligned(source, target, "utf-8", (None, None))
    return ((layout, unit[1]) for unit in units)
