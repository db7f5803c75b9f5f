"""Describe whatever a path holds."""

from __future__ import annotations

from typing import Any

from lexbridge import results
from lexbridge.files import Location
from lexbridge.vectors import Vectors
from lexbridge.workflows.loading import is_folder


def info(location: Location, max_words: int | None = None, encoding: str = "utf-8-sig") -> dict[str, Any]:
    """What a result folder or a file of vectors holds."""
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
