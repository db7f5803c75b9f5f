"""Two files whose lines translate each other."""

from __future__ import annotations

from lexbridge.corpus.naming import couple_languages
from lexbridge.corpus.rows import all_lines
from lexbridge.corpus.units import Languages, Layout, Units
from lexbridge.errors import InputError
from lexbridge.files import Location


def read_aligned(source: Location, target: Location, encoding: str, wanted: Languages) -> Units:
    sources, targets = (
        [line.strip(" \t") for line in all_lines(side, encoding)] for side in (source, target)
    )
    shorter, longer = sorted((sources, targets), key=len)
    if any(longer[len(shorter) :]):  # blank lines at the very end shift nothing
        raise InputError(
            f"{source} has {len(sources):,} lines and {target} has {len(targets):,}; line-aligned files need "
            "as many each, so find where they drift apart, and add or remove lines there"
        )
    layout = Layout(f"{source} and {target}", couple_languages(source, target, wanted), guessed=(0, 1))
    return ((layout, pair) for pair in zip(sources, targets, strict=False))
