"""The page on a language model, from its manifest alone."""

from __future__ import annotations

from lexbridge import results
from lexbridge.files import Location
from lexbridge.reports.charts import line_chart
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
        history, charts = manifest["history"]["training"], []
        for title, names in _CHARTS.items():
            lines = {
                name: [(row["step"], row[key]) for row in history if key in row]
                for key, name in names.items()
            }
            if drawn := {name: points for name, points in lines.items() if points}:
                charts.append(line_chart(title, "update", drawn))
        return Page(render("language_model.html", manifest=manifest, charts=charts), manifest["metrics"])
