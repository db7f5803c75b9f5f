"""The page on a language model, from its manifest alone."""

from __future__ import annotations

from lexbridge import results
from lexbridge.files import Location
from lexbridge.reports.curves import training_curves
from lexbridge.reports.page import Page, render

_CHARTS = {
    "Log-rank": {
        "log_rank": "validation",
        "test_log_rank": "test",
        "frequency_log_rank": "frequency order alone",
    },
    "Loss": {"loss": "training"},
    "Competence": {"competence": "share of the vocabulary admitted"},
    "Windows seen": {"windows": "before filtering"},
}


def language_model_page(folder: Location) -> Page:
    manifest = results.read_manifest(folder, results.LANGUAGE_MODEL)
    with results.reading(folder):
        charts = list(training_curves(manifest["history"]["training"], _CHARTS))
        return Page(render("language_model.html", manifest=manifest, charts=charts), manifest["metrics"])
