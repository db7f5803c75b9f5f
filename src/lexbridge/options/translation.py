"""Options of the sentence translator, and of the commands that use one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from lexbridge.errors import InputError
from lexbridge.options.base import ComputeOptions, Options, TextOptions, option
from lexbridge.options.corpus import CorpusOptions
from lexbridge.options.training import TrainOptions

_text, _model, _learning = (partial(option, group=name) for name in ("text", "model", "learning"))
_CHOSEN = "(default: by the corpus and the budget)"


@dataclass(frozen=True, kw_only=True)
class EngineOptions(ComputeOptions):
    beam: int | None = option(
        None, "width of the search; 1 is greedy (default: 5, and 1 for the classic preset)", low=1, high=256
    )
    engine: str = option(
        "auto",
        "what runs a Transformer; int8 and float32 are CTranslate2",
        choices=("auto", "int8", "float32", "torch"),
    )


@dataclass(frozen=True, kw_only=True)
class TranslateOptions(EngineOptions, TextOptions):
    reverse: bool = option(False, "translate from the target language to the source")


@dataclass(frozen=True, kw_only=True)
class BleuOptions(TranslateOptions):
    lowercase: bool = option(False, "translator: ignore case in BLEU and chrF")


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(Options):
    """Those left at None are chosen in `translation.settings`."""

    vocabulary_size: int | None = _text(None, f"subwords, or words of a side {_CHOSEN}", low=10, high=200_000)
    dim: int | None = _model(None, f"units in a layer {_CHOSEN}", low=4, high=4096)
    encoder_layers: int | None = _model(None, f"depth of the encoder {_CHOSEN}", low=1, high=48)
    decoder_layers: int | None = _model(None, f"depth of the decoder {_CHOSEN}", low=1, high=48)
    heads: int | None = _model(None, "transformer: attention heads (default: by --dim)", low=1, high=64)
    batch_tokens: int | None = _learning(None, f"tokens in an update {_CHOSEN}", low=16, high=2**20)
    learning_rate: float | None = _learning(None, f"the highest learning rate {_CHOSEN}", low=0)
    dropout: float | None = _learning(None, f"share of units dropped {_CHOSEN}", low=0, high=0.9)
    weight_decay: float | None = _learning(None, f"pull of the weights toward zero {_CHOSEN}", low=0, high=10)
    subword_dropout: float | None = _learning(
        None, f"share of subwords that are split in two {_CHOSEN}", low=0, high=0.9
    )


@dataclass(frozen=True, kw_only=True)
class TranslatorOptions(NetworkOptions, TrainOptions, CorpusOptions):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "fast": {},
        "classic": {
            "arch": "gru",
            "tokens": "words",
            "lowercase": True,
            "max_tokens": 30,
            "valid_size": 0.1,
            "dim": 128,
            "encoder_layers": 2,
            "decoder_layers": 2,
            "bidirectional": False,
            "optimizer": "rmsprop",
            "learning_rate": 0.005,
            "schedule": "constant",
            "batch_sentences": 64,
            "dropout": 0.0,
            "weight_decay": 0.0,
            "label_smoothing": 0.0,
            "copy_practice": 0.0,
            "beam": 1,
        },
    }

    preset: str = option("fast", "named settings; classic is a word-level GRU", choices=tuple(PRESETS))
    beam: int = option(5, "width of the search that the result uses by default", low=1, high=256)

    tokens: str = _text("subwords", "the units of text", choices=("subwords", "words"))
    lowercase: bool = _text(False, "put the text in lower case")
    max_tokens: int = _text(256, "drop pairs with more tokens than this on a side", low=1, high=1000)

    arch: str = _model("transformer", "the network", choices=("transformer", "gru", "gru-plain"))
    bidirectional: bool = _model(True, "gru: read the source from both ends")
    two_way: bool = _model(False, "learn both directions in one model, for translate --reverse")

    optimizer: str = _learning("muon", "muon leaves embeddings to AdamW", choices=("muon", "adam", "rmsprop"))
    schedule: str = _learning("linear", "down to zero at the end, or not", choices=("linear", "constant"))
    batch_sentences: int | None = _learning(
        None, "sentences in an update, in place of --batch-tokens", low=1, high=2**16
    )
    label_smoothing: float = _learning(0.1, "share of each target spread over all tokens", low=0, high=0.9)
    copy_practice: float = _learning(
        0.06, "extra pairs with placeholders in them, as a share of the corpus", low=0, high=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tokens == "words" and (self.two_way or self.arch == "transformer"):
            raise InputError("--tokens words needs --arch gru or gru-plain, and one direction")
        if self.heads and self.arch != "transformer":
            raise InputError("--heads needs --arch transformer")
        if not self.bidirectional and self.arch == "transformer":
            raise InputError("--no-bidirectional needs --arch gru or gru-plain")
