"""Describe whatever a path holds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lexbridge import results
from lexbridge.corpus.formats import is_table, tables_in
from lexbridge.corpus.pairs import Corpus, locations_of
from lexbridge.files import Location
from lexbridge.vectors import Vectors
from lexbridge.workflows.loading import is_folder


def info(
    location: Location | Sequence[Location],
    max_words: int | None = None,
    encoding: str = "utf-8-sig",
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> dict[str, Any]:
    """What a result folder, a file of vectors or a corpus holds."""
    paths = locations_of(location)
    if len(paths) != 1 or (tables_in(paths[0]) if is_folder(paths[0]) else is_table(paths[0])):
        corpus = Corpus.load(*paths, source_lang=source_lang, target_lang=target_lang, encoding=encoding)
        return {
            "kind": results.CORPUS,
            "pairs": len(corpus),
            "source_lang": corpus.source_lang,
            "target_lang": corpus.target_lang,
            "first_pair": {"source": corpus.sources[0], "target": corpus.targets[0]},
            "dropped": corpus.dropped,
        }
    location = paths[0]
    if is_folder(location):
        return {
            key: value
            for key, value in results.read_manifest(location).items()
            if key not in ("data", "history", "hub_pairs")
        }
    vectors = Vectors.load(location, max_words, encoding)
    return {
        "kind": "vectors",
        "format": vectors.format,
        "words": len(vectors),
        "dim": vectors.dim,
        "first_words": vectors.words[:10],
        "notes": vectors.notes,
    }
