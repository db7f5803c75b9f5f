"""Options of the HTML report."""

from __future__ import annotations

from dataclasses import dataclass

from lexbridge.options.alignment import EvaluateOptions
from lexbridge.options.base import option


@dataclass(frozen=True, kw_only=True)
class ReportOptions(EvaluateOptions):
    max_words: int = option(10_000, "most frequent words to put in the page's dictionary", low=1)
    k: int = option(3, "translations for each word", low=1, high=20)
