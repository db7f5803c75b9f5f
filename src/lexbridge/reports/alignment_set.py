"""The page on the runs of `align-all`, made from the manifest alone."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from jinja2 import UndefinedError

from lexbridge import results
from lexbridge.files import Location
from lexbridge.reports.page import Page, render

KIND, VERSION = "alignment-set", 1


class Cell(NamedTuple):
    number: int  # of the run, from 1
    run: dict[str, Any]
    p_at_1: float | None  # in the cell's direction


def pair_matrix(runs: list[dict[str, Any]]) -> dict[tuple[str, str], Cell]:
    """Each pair's best run. It serves the way back too, unless that has a run of its own."""
    forward, backward = {}, {}
    for number, run in sorted(enumerate(runs, 1), key=lambda numbered: bool(numbered[1].get("best"))):
        forward[run["source"], run["target"]] = Cell(number, run, run.get("p_at_1"))
        backward[run["target"], run["source"]] = Cell(number, run, run.get("p_at_1_reverse"))
    return backward | forward


def set_page(folder: Location) -> Page:
    manifest = results.read_manifest(folder, KIND, VERSION)
    try:
        runs = manifest["runs"]
        verdicts = dict(Counter(run["verdict"] for run in runs))
        html = render("alignment_set.html", manifest=manifest, matrix=pair_matrix(runs), verdicts=verdicts)
    except (AttributeError, KeyError, TypeError, ValueError, UndefinedError):
        raise results.damaged(folder) from None
    return Page(html, {"runs": len(runs), "verdicts": verdicts})
