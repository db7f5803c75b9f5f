"""What is recorded of each pair and each run, and the matrix of them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple, Self

from lexbridge.alignment.verdict import LEVELS
from lexbridge.dictionary.cells import make_inert
from lexbridge.files import atomic_write

ERROR = "error"
RUNS = "pairs"  # the folder that holds the runs
_ORDER = (ERROR, *LEVELS)


class Job(NamedTuple):
    source: str
    target: str
    seed: int

    @property
    def folder(self) -> str:
        # A name may hold a hyphen, but no plus.
        return f"{RUNS}/{self.source}+{self.target}.seed{self.seed}"

    def __str__(self) -> str:
        return f"{self.source} with {self.target}, seed {self.seed}"


@dataclass(kw_only=True)
class Outcome:
    """How two languages fared. The figures are percentages."""

    source: str
    target: str
    verdict: str
    agreement: float | None = None
    p_at_1: float | None = None
    p_at_1_reverse: float | None = None
    references: str | None = None  # digest of the dictionaries that gave those two

    @classmethod
    def of(cls, record: dict[str, Any]) -> Self:
        outcome = cls(**{f.name: record[f.name] for f in fields(cls) if f.name in record})
        if outcome.verdict not in _ORDER:
            raise ValueError(outcome.verdict)
        return outcome

    def record(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(kw_only=True)
class Run(Outcome):
    seed: int
    seconds: float
    best: bool = False
    error: str | None = None

    @property
    def job(self) -> Job:
        return Job(self.source, self.target, self.seed)

    def record(self) -> dict[str, Any]:
        record = self.job._asdict() | {"folder": self.job.folder} | asdict(self)
        if self.error is None:
            del record["error"]
        return record


def worst(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=_ORDER.index)


def leaders(runs: Iterable[Run]) -> dict[tuple[str, str], Run]:
    """Each pair's best run, by verdict and then agreement. Scores on references have no say."""
    found: dict[tuple[str, str], Run] = {}
    for run in runs:
        rival = found.setdefault((run.source, run.target), run)
        found[run.source, run.target] = max(
            rival, run, key=lambda r: (_ORDER.index(r.verdict), r.agreement or 0, -r.seed)
        )
    return found


class Cell(NamedTuple):
    """One direction of a pair."""

    source: str
    target: str
    verdict: str
    agreement: float | None
    p_at_1: float | None


def cells(pairs: Iterable[Outcome]) -> Iterator[Cell]:
    for pair in pairs:
        yield Cell(pair.source, pair.target, pair.verdict, pair.agreement, pair.p_at_1)
        yield Cell(pair.target, pair.source, pair.verdict, pair.agreement, pair.p_at_1_reverse)


def write_matrix(path: Path, matrix: Iterable[Cell]) -> None:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Cell._fields)
    for cell in matrix:
        figures = ("" if figure is None else f"{figure:.2f}" for figure in (cell.agreement, cell.p_at_1))
        table.writerow([make_inert(cell.source), make_inert(cell.target), cell.verdict, *figures])
    with atomic_write(path) as stream:
        stream.write(text.getvalue().encode())
