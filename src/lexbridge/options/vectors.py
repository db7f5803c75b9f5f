"""Options of the commands that read one file of vectors."""

from __future__ import annotations

from dataclasses import dataclass

from lexbridge.options.base import ComputeOptions, TextOptions, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(TextOptions):
    max_words: int | None = option(None, "words to read (default: all)", low=1)


@dataclass(frozen=True, kw_only=True)
class NeighborOptions(ComputeOptions, ReadOptions):
    k: int = option(10, "neighbours for each word", low=1)
