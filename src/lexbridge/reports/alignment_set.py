"""The page on the runs of `align-all`, made from the manifest alone."""

from __future__ import annotations

from collections import Counter
from typing import Any

from jinja2 import UndefinedError

from lexbridge import results
from lexbridge.files import Location
from lexbridge.reports.page import Page, render


def _run_numbers(runs: list[dict[str, Any]]) -> dict[tuple[str, str], int]:
    """The place, from 1, of each pair's best run, under both directions."""
    return {
        pair: number
        for number, run in sorted(enumerate(runs, 1), key=lambda numbered: numbered[1]["best"])
        for pair in ((run["source"], run["target"]), (run["target"], run["source"]))
    }


def set_page(folder: Location) -> Page:
    manifest = results.read_manifest(folder, results.ALIGNMENT_SET)
    try:
        runs = manifest["runs"]
        verdicts = dict(Counter(run["verdict"] for run in runs))
        html = render(
            "alignment_set.html",
            manifest=manifest,
            matrix={(cell["source"], cell["target"]): cell for cell in manifest["matrix"]},
            run_numbers=_run_numbers(runs),
            verdicts=verdicts,
        )
    except (AttributeError, KeyError, TypeError, ValueError, UndefinedError):
        raise results.damaged(folder) from None
    return Page(html, {"runs": len(runs), "verdicts": verdicts})
