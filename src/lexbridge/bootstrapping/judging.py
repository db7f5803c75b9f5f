"""Compare translators with no reference at hand."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from lexbridge.bootstrapping.monolingual import Monolingual
from lexbridge.bootstrapping.word_by_word import WordByWord
from lexbridge.options import ComputeOptions
from lexbridge.options.translation import EngineOptions
from lexbridge.translation.engine import Engine
from lexbridge.translation.scores import bleu
from lexbridge.translation.texts import translate_texts

SAMPLES = 12


def judged(
    engines: Sequence[Engine],
    texts: Sequence[Monolingual],
    glossers: Sequence[WordByWord],
    options: ComputeOptions,
) -> dict[str, Any]:
    """What survives the way there and back, and how well the way there reads; both on held-out sentences."""
    searching = EngineOptions(beam=3, device=options.device, threads=options.threads)

    def through(engine: Engine, sentences: Sequence[str]) -> list[str]:
        return [best[0].text for best in translate_texts(engine, sentences, 1, None, searching)]

    made = [through(engine, text.held_out) for engine, text in zip(engines, texts, strict=True)]
    returned = map(through, reversed(engines), made)
    kept = [
        bleu(back, text.held_out, text.language, True) for back, text in zip(returned, texts, strict=True)
    ]
    fluency = [
        g.trigrams.fluency(g.target.numbered(own), g.target) for g, own in zip(glossers, made, strict=True)
    ]
    return {"round_trip_bleu": sum(kept) / 2, "fluency": sum(fluency) / 2, "samples": made[0][:SAMPLES]}


def merit(stage: Mapping[str, Any]) -> float:
    """BLEU over the root of perplexity. Copying wins the first alone, and one stock sentence the second."""
    return float(stage["round_trip_bleu"] * math.exp(stage["fluency"] / 2))
