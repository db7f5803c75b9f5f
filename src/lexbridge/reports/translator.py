"""The page on a translator: its curves, samples beside their references, and attention."""

from __future__ import annotations

from typing import Any

from lexbridge.options.report import ReportOptions
from lexbridge.reports.curves import training_curves
from lexbridge.reports.page import Page, render
from lexbridge.translation.neural import NeuralEngine
from lexbridge.translation.translator import Translator

_CHARTS = {
    "BLEU, by greedy search": {"bleu": "validation"},
    "BLEU there and back, by greedy search": {"round_trip_bleu": "held out"},
    "Loss": {"loss": "training", "valid_loss": "validation"},
}
_MAPS, _LONGEST_MAPPED = 4, 160


def translator_page(translator: Translator, options: ReportOptions) -> Page:
    record, engine = translator.record, translator.source.engine
    samples = record.get("samples", [])
    outputs = translator.translate(
        [source for source, _ in samples], device=options.device, threads=options.threads
    )
    maps: list[Any] = []
    if isinstance(engine, NeuralEngine) and engine.model.shape.arch != "gru-plain":
        from lexbridge.translation.attention import attention_maps

        maps = attention_maps(
            engine, [source for source, _ in samples if len(source) <= _LONGEST_MAPPED][:_MAPS]
        )
    html = render(
        "translator.html",
        translator=translator,
        record=record,
        charts=list(training_curves(record.get("history", {}).get("training", []), _CHARTS)),
        samples=[(*pair, output) for pair, output in zip(samples, outputs, strict=True)],
        maps=maps,
    )
    return Page(
        html, record.get("metrics", {}) | ({"verdict": translator.verdict} if translator.verdict else {})
    )
