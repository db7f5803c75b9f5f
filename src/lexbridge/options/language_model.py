"""Options of the language model, and of the commands that use one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

from lexbridge.errors import InputError
from lexbridge.options.base import ComputeOptions, TextOptions, option
from lexbridge.options.training import TokenOptions, TrainOptions

_model, _learning, _curriculum = (partial(option, group=name) for name in ("model", "learning", "curriculum"))
TEST_WINDOWS = 10_000


@dataclass(frozen=True, kw_only=True)
class LanguageModelOptions(TrainOptions, TokenOptions):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "fast": {},
        "paper": {
            "network": "hinge",
            "dim": 50,
            "hidden": 100,
            "batch_size": 512,
            "optimizer": "sgd",
            "learning_rate": 0.01,
            "weight_decay": 0.0,
            "schedule": "inverse",
            "curriculum_steps": 4,
        },
    }

    preset: str = option("fast", "named settings; paper is Bengio et al. 2009", choices=tuple(PRESETS))
    test_windows: int = option(TEST_WINDOWS, "windows drawn from --test for the final score", low=1)
    valid_windows: int = option(2000, "windows drawn for each validation", low=1)
    details: bool = option(False, "write each window's rank and ten best words at every validation")

    network: str = _model(
        "softmax", "hinge is the paper's; softmax learns faster", choices=("softmax", "hinge")
    )
    window: int = _model(5, "words in a window, the last one included", low=2, high=64)
    max_words: int = _model(20_000, "most frequent words that make the vocabulary", low=2)
    unknown_token: bool = _model(False, "read other words as <unk>, and keep the windows that hold them")
    dim: int = _model(96, "size of a word's embedding", low=1, high=4096)
    hidden: int = _model(384, "hidden units", low=1, high=16384)

    batch_size: int | None = _learning(
        None, "windows in an update (default: by the text's size)", low=1, high=2**20
    )
    negatives: int = _learning(384, "softmax: rival words in an update", low=2, high=2**16)
    optimizer: str = _learning("adam", "sgd has Nesterov momentum", choices=("adam", "sgd"))
    learning_rate: float = _learning(0.01, "the highest learning rate", low=0)
    momentum: float = _learning(0.9, "of either optimiser", low=0, high=0.9999)
    weight_decay: float = _learning(0.03, "pull of the weights toward zero", low=0)
    schedule: str = _learning(
        "linear", "down to zero at the end, or as 1 / (1 + step / 10^6)", choices=("linear", "inverse")
    )

    curriculum_steps: int = _curriculum(
        1, "admit the words in this many equal steps; 1 for none", low=1, high=10**5
    )
    curriculum_sizes: str | None = _curriculum(None, "or through these vocabulary sizes, as in 1000,5000")
    stage_windows: int | None = _curriculum(
        None, "windows in each stage, counted before filtering (default: one pass)", low=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        sizes = self.curriculum_sizes
        if sizes is not None and not (
            re.fullmatch(r" *[1-9][0-9]* *(, *[1-9][0-9]* *)*", sizes)
            and self.sizes == sorted(set(self.sizes))
        ):
            raise InputError(
                f"--curriculum-sizes must be rising whole numbers, as in 1000,5000, not {sizes!r}"
            )

    @property
    def sizes(self) -> list[int]:
        return [int(size) for size in self.curriculum_sizes.split(",")] if self.curriculum_sizes else []

    @classmethod
    def resolve(cls, values: Mapping[str, Any]) -> Self:
        if isinstance(sizes := values.get("curriculum_sizes"), list | tuple):
            values = {**values, "curriculum_sizes": ",".join(map(str, sizes))}
        return super().resolve(values)


@dataclass(frozen=True, kw_only=True)
class RankOptions(ComputeOptions, TextOptions):
    test_windows: int = option(TEST_WINDOWS, "language model: windows drawn from the text", low=1)


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(ComputeOptions, TextOptions):
    next: bool = option(False, "list the best next words of each line, and not its score")
    k: int = option(10, "next words for each line", low=1)
