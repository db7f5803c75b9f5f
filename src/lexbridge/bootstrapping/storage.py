"""The parts of a bootstrap folder. docs/result-folders.md describes the format."""

from __future__ import annotations

from lexbridge import results
from lexbridge.alignment.model import Alignment
from lexbridge.files import Location

ALIGNMENT, NETWORK, WORD_BY_WORD = "alignment", "network", "word-by-word"


def read_alignment(folder: Location) -> Alignment:
    manifest = results.read_manifest(folder, results.BOOTSTRAP)
    if not results.is_result(inner := results.data_folder(folder, manifest) / ALIGNMENT):
        raise results.damaged(folder)
    return Alignment.load(inner)
