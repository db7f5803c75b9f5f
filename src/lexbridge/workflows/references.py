"""A folder of reference dictionaries, which score alignments and never shape them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from itertools import permutations
from pathlib import Path

from lexbridge.alignment.model import Alignment
from lexbridge.dictionary import Dictionary, WordIndex, match
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.progress import log
from lexbridge.vectors import Vectors

# A test split first. In MUSE's collection, the unsplit file holds the training words too.
_ENDINGS = [split + suffix for split in (".5000-6500", "", ".0-5000") for suffix in (".txt", ".tsv", ".csv")]


class References:
    def __init__(self, folder: Location, languages: list[str], encoding: str) -> None:
        folder = Path(folder).expanduser()
        if not folder.is_dir():
            raise InputError("no such folder; --references names a folder of dictionaries", folder)
        self._dictionaries: dict[tuple[str, str], Dictionary] = {}
        for a, b in permutations(languages, 2):
            paths = (folder / f"{a}-{b}{ending}" for ending in _ENDINGS)
            if path := next(filter(Path.is_file, paths), None):
                self._dictionaries[a, b] = Dictionary.load(path, encoding)
                log.info("Scoring %s to %s on %s", a, b, path)
        if not self._dictionaries:
            example = f"{languages[0]}-{languages[1]}.txt"
            raise InputError(f"has no dictionary for {', '.join(languages)}; name one like {example}", folder)

    def check(self, vectors: Mapping[str, Vectors]) -> None:
        """Refuse a dictionary that has no pair in its two vocabularies."""
        indices = {name: WordIndex(vectors[name].words) for name in set().union(*self._dictionaries)}
        for (a, b), dictionary in self._dictionaries.items():
            match(dictionary, indices[a], indices[b])

    def digest(self, a: str, b: str) -> str | None:
        """Tells whether an earlier score still holds. None if neither direction has a dictionary."""
        pairs = [None if found is None else found.pairs for found in self._both_ways(a, b)]
        return hashlib.sha256(json.dumps(pairs).encode()).hexdigest()[:16] if any(pairs) else None

    def p_at_1(self, alignment: Alignment, device: str, threads: int) -> list[float | None]:
        """From source to target, and back."""
        from threadpoolctl import threadpool_limits

        both = self._both_ways(alignment.source.language, alignment.target.language)
        with threadpool_limits(threads, "blas"):
            return [
                None
                if found is None
                else alignment.evaluate(found, reverse=reverse, device=device, threads=threads).p_at_1
                for reverse, found in zip((False, True), both, strict=True)
            ]

    def _both_ways(self, a: str, b: str) -> list[Dictionary | None]:
        return [self._dictionaries.get((a, b)), self._dictionaries.get((b, a))]
