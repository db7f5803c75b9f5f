"""Options of `bootstrap`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from lexbridge.options.base import option
from lexbridge.options.corpus import CorpusFileOptions
from lexbridge.options.training import TrainOptions
from lexbridge.options.translation import NetworkOptions, TranslatorOptions

MINUTES = 30


@dataclass(frozen=True, kw_only=True)
class BootstrapOptions(NetworkOptions, TrainOptions, CorpusFileOptions):
    """`minutes` covers every stage. `steps` and `epochs` are those of back-translation."""

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"full": {}, "word-by-word": {"network": False}}

    preset: str = option("full", "named settings; word-by-word trains no network", choices=tuple(PRESETS))
    lowercase: bool = option(False, "the network reads and writes lower case")
    spelling: bool = option(True, "use how words are spelled, to align them")
    chooser: str = option(
        "counts", "the language model that chooses among a word's translations", choices=("counts", "ranking")
    )
    rounds: int = option(4, "times that the word translations are estimated again", low=0, high=100)
    network: bool = option(True, "go on to train a network by back-translation")

    def of_the_network(self) -> TranslatorOptions:
        shared = {f.name: getattr(self, f.name) for f in fields(TranslatorOptions) if hasattr(self, f.name)}
        return TranslatorOptions.resolve(shared | {"preset": "fast", "two_way": True})
