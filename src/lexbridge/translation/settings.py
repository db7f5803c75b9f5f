"""Settings that follow from the corpus and the budget."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from lexbridge.errors import InputError
from lexbridge.options.translation import TranslatorOptions

MOST_PASSES, LEAST_STEPS = 80, 2000  # beyond both, more time brings nothing
_TOKENS_IN_A_MINUTE = 1.7e6  # at a cost of 1, on two cores with bfloat16
_PASSES_WITHOUT_LIMIT, _USUAL_BATCH = 30, 2048


@dataclass(frozen=True)
class Settings:
    vocabulary_size: int
    dim: int
    encoder_layers: int
    decoder_layers: int
    heads: int
    batch_tokens: int
    learning_rate: float
    dropout: float
    weight_decay: float
    subword_dropout: float


class _Size(NamedTuple):
    dim: int
    encoder_layers: int
    decoder_layers: int
    cost: float  # of a token
    least_work: float  # tokens, at a cost of 1
    least_corpus: float  # tokens on a side


_TRANSFORMERS = (
    _Size(128, 3, 2, 1.0, 0, 0),
    _Size(192, 4, 2, 1.9, 1.2e7, 2.5e5),
    _Size(256, 4, 3, 3.6, 8e7, 1.5e6),
    _Size(384, 6, 3, 9.0, 6e8, 8e6),
    _Size(512, 6, 6, 20.0, 4e9, 4e7),
)
_RECURRENT = (_Size(128, 2, 2, 2.0, 0, 0), _Size(256, 2, 2, 6.0, 1e8, 1.5e6))


def choose(options: TranslatorOptions, corpus: float, speed: float, fine_tunes: bool = False) -> Settings:
    """`corpus` is its tokens on one side, and `speed` is 1 for two CPU cores. What the user set is kept."""
    a_pass = max(corpus, 1.0) * (1 + options.two_way)
    sizes = _TRANSFORMERS if options.arch == "transformer" else _RECURRENT
    fitting = (s for s in sizes if s.cost * _tokens(options, a_pass, speed / s.cost) >= s.least_work)
    size = max(each for each in fitting if corpus >= each.least_corpus)
    dim = options.dim or size.dim
    tokens = max(_tokens(options, a_pass, speed / size.cost / (dim / size.dim) ** 1.5), 1.0)
    batch = options.batch_tokens or _rounded(
        np.clip(min(_USUAL_BATCH * (tokens / 5e6) ** 0.25, a_pass / 20), 768, 32768)
    )
    rate = options.learning_rate or 0.01 * (128 / dim) ** 0.5 * (
        0.3 if fine_tunes or options.optimizer != "muon" else 1
    )
    # Weight decay forgets over 1 / (rate × decay) updates. That should be about a pass, or less.
    memory = max(300, min(0.12 * tokens, 1.5 * a_pass) / batch)
    repeats = math.log(tokens / a_pass)
    chosen = {
        "vocabulary_size": _rounded(
            np.clip(6000 * min(corpus / 4.4e5, max(1, tokens / 6e6)) ** 0.4, 512, 32000)
        ),
        **size._asdict(),
        "heads": next(heads for heads in range(max(4, dim // 64), 0, -1) if dim % heads == 0),
        "batch_tokens": batch,
        "learning_rate": round(rate, 5),
        "dropout": round(float(np.interp(repeats, np.log([4, 12, 25, 80]), [0, 0.05, 0.12, 0.25])), 2),
        "weight_decay": 0.01 if fine_tunes else round(min(1 / (rate * memory), 0.4), 4),
        "subword_dropout": round(float(np.interp(repeats, np.log([3, 10, 25]), [0, 0.05, 0.1])), 2),
    }
    if options.tokens == "words":
        chosen |= {"vocabulary_size": 50_000, "subword_dropout": 0.0}
    given = options.record()
    settings = Settings(**{each.name: given.get(each.name, chosen[each.name]) for each in fields(Settings)})
    if options.arch == "transformer" and (dim % 2 or dim % settings.heads):
        raise InputError(f"--dim must be even and a multiple of --heads, {settings.heads}; it is {dim}")
    return settings


def _tokens(options: TranslatorOptions, a_pass: float, speed: float) -> float:
    """About how many the run will train on."""
    if options.unlimited:
        return _PASSES_WITHOUT_LIMIT * a_pass
    batch = options.batch_tokens or _USUAL_BATCH
    limits = (options.steps, batch), (options.epochs, a_pass), (options.minutes, _TOKENS_IN_A_MINUTE * speed)
    enough = max(MOST_PASSES * a_pass, LEAST_STEPS * batch)
    return min(enough, *(limit * each for limit, each in limits if limit is not None))


def _rounded(value: float) -> int:
    return 128 * round(float(value) / 128)
