"""The page on one alignment."""

from __future__ import annotations

from itertools import groupby
from typing import Any

from lexbridge.alignment.model import Alignment
from lexbridge.dictionary import DictionaryLike, Entry
from lexbridge.options.report import ReportOptions
from lexbridge.reports.accuracy import by_confidence, by_frequency
from lexbridge.reports.curves import curves
from lexbridge.reports.hubs import worst_hubs
from lexbridge.reports.page import Page, render
from lexbridge.reports.plane import plane
from lexbridge.visible import visible


def _packed(entries: list[Entry]) -> list[Any]:
    """For `dictionary.js`: a word, then [translation, percent] pairs. A given pair has no percent."""
    candidates = ([visible(e.translation), None if e.given else int(100 * e.confidence)] for e in entries)
    return [visible(entries[0].word), *candidates]


def alignment_page(alignment: Alignment, reference: DictionaryLike | None, options: ReportOptions) -> Page:
    direction = alignment.direction(options, options.reverse)
    retrieval = {
        name: getattr(options, name) for name in ("retrieval", "reverse", "device", "threads", "seed")
    }
    scores = (
        None if reference is None else alignment.evaluate(reference, encoding=options.encoding, **retrieval)
    )
    entries = alignment.dictionary(options.k, max_words=options.max_words, **retrieval)
    by_word = [list(group) for _, group in groupby(entries, lambda entry: entry.word)]
    best = [group[0] for group in by_word]
    history, answers = alignment.record.get("history", {}), scores.answers if scores else []
    html = render(
        "alignment.html",
        script="dictionary.js",
        source=direction.source,
        target=direction.target,
        judgement=alignment.judgement,
        record=alignment.record,
        history=history,
        curves=list(curves(history)),
        dictionary=[_packed(group) for group in by_word],
        plane=plane(direction, best),
        hubs=worst_hubs(direction, best),
        scores=scores,
        by_frequency=by_frequency(answers, len(direction.source.words)),
        by_confidence=by_confidence(answers),
    )
    return Page(
        html, {"verdict": alignment.verdict, "entries": len(best), **(scores.record() if scores else {})}
    )
