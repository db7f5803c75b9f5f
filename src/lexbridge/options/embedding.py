"""Options of `embed`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from lexbridge.options.base import option
from lexbridge.options.training import TokenOptions, TrainOptions


@dataclass(frozen=True, kw_only=True)
class EmbedOptions(TrainOptions, TokenOptions):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "align": {},
        "word2vec": {"dim": 300, "window": 5, "sample": 1e-3, "min_count": 5, "raw": True},
    }

    preset: str = option(
        "align", "named settings; word2vec has that tool's usual ones", choices=tuple(PRESETS)
    )
    dim: int | None = option(None, "size of a vector (default: by the text's size)", low=2, high=4096)
    min_count: int | None = option(None, "leave out rarer words (default: by the text's size)", low=1)
    max_words: int = option(200_000, "keep at most this many of the most frequent words", low=2)
    window: int | None = option(
        None, "words of context on each side (default: by the text's size)", low=1, high=32
    )
    negatives: int = option(5, "weight of noise words against each true context word", low=1, high=1000)
    sample: float | None = option(
        None, "thin out words above this share; 0 for none (default: by the text's size)", low=0, high=1
    )
    learning_rate: float = option(0.6, "the first learning rate, of Adagrad", low=0)
    raw: bool = option(False, "write the input vectors as trained, with no finishing and no use of spelling")
