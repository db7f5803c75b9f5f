"""The vectors of many languages, each parsed and checked once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from shutil import rmtree
from typing import Any

import numpy as np

from lexbridge.files import atomic_write
from lexbridge.options.alignment import AlignOptions
from lexbridge.vectors import Vectors, read_trusted, write_native


@contextmanager
def parsed(inputs: Mapping[str, Any], options: AlignOptions, folder: Path) -> Iterator[dict[str, Vectors]]:
    """The vectors, mapped from scratch files in `folder`, as dozens of languages would not fit in memory."""
    scratch = folder / ".parsed"
    try:
        yield {
            name: _mapped(Vectors.coerce(thing, options.max_words, options.encoding), scratch / str(place))
            for place, (name, thing) in enumerate(inputs.items())
        }
    finally:
        rmtree(scratch, ignore_errors=True)


def _mapped(vectors: Vectors, path: Path) -> Vectors:
    mapped = copy(vectors)
    if not isinstance(vectors.array, np.memmap):
        with atomic_write(path) as stream:
            write_native(vectors, stream)
        mapped.array = read_trusted(path).array
    mapped.array = np.asarray(mapped.array)  # a plain view, which travels to a worker as any array does
    return mapped


def fingerprints(vectors: Mapping[str, Vectors]) -> dict[str, dict[str, Any]]:
    """What a result records of each input. Vectors that cannot be aligned are refused here."""
    import torch

    from lexbridge.alignment.problem import Language

    return {name: Language(table, name, torch.device("cpu")).record() for name, table in vectors.items()}
