"""The result of `align-all`: many languages, and an alignment between any two."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from lexbridge import results
from lexbridge.alignment.model import Alignment
from lexbridge.alignment.verdict import Verdict
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.alignment import AlignOptions
from lexbridge.options.many import decisive
from lexbridge.progress import log
from lexbridge.workflows import one_space
from lexbridge.workflows.naming import require_language
from lexbridge.workflows.runs import ERROR, Cell, Outcome, Run, cells, leaders, worst, write_matrix

_AGAIN = "run the same align-all command again"


@dataclass(eq=False, repr=False)
class AlignmentSet:
    folder: Path
    languages: list[str]
    hub: str | None
    options: dict[str, Any]
    inputs: dict[str, dict[str, Any]]  # each language's fingerprint
    runs: list[Run] = field(default_factory=list)
    hub_pairs: list[Outcome] = field(default_factory=list)  # every two languages, in the one space

    def pair(self, source: str, target: str) -> Alignment:
        """From `source` to `target`: in the one space if there is a hub, or else the pair's best seed."""
        source, target = (
            require_language(name, self.languages, flag, self.folder)
            for name, flag in ((source, "--from"), (target, "--to"))
        )
        if source == target:
            raise InputError(f"--from and --to both name {source}; name two of {', '.join(self.languages)}")
        if self.hub is not None:
            return self._through(self.hub, source, target)
        run = self._best(source, target)
        alignment = Alignment.load(self.folder / run.job.folder)
        return alignment if run.source == source else turned(alignment)

    def matrix(self) -> list[Cell]:
        """The verdict and the scores of what `pair` gives, for each direction."""
        place = self.languages.index
        found = cells(self.hub_pairs or leaders(self.runs).values())
        return sorted(found, key=lambda cell: (place(cell.source), place(cell.target)))

    def wanted_pairs(self) -> list[tuple[str, str]]:
        if self.hub is None:
            return list(combinations(self.languages, 2))
        return [(name, self.hub) for name in self.languages if name != self.hub]

    def best_runs(self) -> list[Run]:
        return [run for run in leaders(self.runs).values() if run.verdict != ERROR]

    def basis(self) -> dict[str, Any]:
        """All that the one space depends on."""
        digests = {name: record["sha256"] for name, record in self.inputs.items()}
        folders = sorted(run.job.folder for run in self.best_runs())
        return {"runs": folders, "inputs": digests, "options": decisive(self.options)}

    def space(self) -> one_space.OneSpace | None:
        """The one space, if it has been built from the present best runs."""
        if not results.is_result(self.folder / one_space.FOLDER):
            return None
        space = one_space.OneSpace(self.folder, AlignOptions.resolve(decisive(self.options)))
        return space if space.basis == self.basis() else None

    def _best(self, a: str, b: str) -> Run:
        best = leaders(self.runs)
        run = best.get((a, b)) or best.get((b, a))
        if run is None or run.verdict == ERROR:
            cause = "has not been run yet" if run is None else f"crashed ({run.error})"
            raise InputError(f"the alignment of {a} with {b} {cause}; {_AGAIN}", self.folder)
        return run

    def _through(self, hub: str, source: str, target: str) -> Alignment:
        runs = [self._best(name, hub) for name in (source, target) if name != hub]
        if (space := self.space()) is None:
            raise InputError(f"the languages have not been joined in one space yet; {_AGAIN}", self.folder)
        verdict = Verdict(worst(run.verdict for run in runs))
        for run in runs:
            manifest = results.read_manifest(self.folder / run.job.folder)
            with results.reading(self.folder / run.job.folder):
                verdict.evidence.append(f"{run.job}: {run.verdict}. {' '.join(manifest['evidence'])}")
                verdict.advice.extend(line for line in manifest["advice"] if line not in verdict.advice)
            if run.verdict == "failed":
                warning = "%s: the alignment of %s with %s failed, so its translations are not to be trusted"
                log.warning(warning, self.folder, run.source, hub)
        inputs = {"source": self.inputs[source], "target": self.inputs[target]}
        record = {"options": decisive(self.options), "inputs": inputs, "metrics": {}, "history": {}}
        return Alignment(*space.pair(source, target), verdict, record=record)

    def record(self) -> dict[str, Any]:
        return {
            "languages": self.languages,
            "hub": self.hub,
            "options": self.options,
            "inputs": self.inputs,
            "runs": [run.record() for run in self.runs],
            "matrix": [cell._asdict() for cell in self.matrix()],
            "hub_pairs": [pair.record() for pair in self.hub_pairs],
        }

    def write(self) -> None:
        """Bring the matrix and the manifest up to date, in a claimed folder."""
        place, best = self.languages.index, {run.job for run in self.best_runs()}
        self.runs.sort(key=lambda run: (place(run.source), place(run.target), run.seed))
        for run in self.runs:
            run.best = run.job in best
        with results.writing(self.folder, results.ALIGNMENT_SET, self.record()):
            write_matrix(self.folder / "matrix.csv", self.matrix())

    @classmethod
    def load(cls, folder: Location) -> AlignmentSet:
        manifest = results.read_manifest(folder, results.ALIGNMENT_SET)
        with results.reading(folder):
            return cls(
                Path(folder).expanduser(),
                list(manifest["languages"]),
                manifest["hub"],
                dict(manifest["options"]),
                dict(manifest.get("inputs", {})),
                [Run.of(record) for record in manifest["runs"]],
                [Outcome.of(record) for record in manifest.get("hub_pairs", [])],
            )

    def __repr__(self) -> str:
        return f"AlignmentSet({', '.join(self.languages)}{f'; hub {self.hub}' if self.hub else ''})"


def turned(alignment: Alignment) -> Alignment:
    """The same alignment, from its target language to its source."""
    inputs = alignment.record.get("inputs", {})
    other = {"source": "target", "target": "source"}
    return replace(
        alignment,
        source=alignment.target,
        target=alignment.source,
        link=alignment.link.swapped(),
        given=[(translation, word) for word, translation in alignment.given],
        record=alignment.record | {"inputs": {other.get(side, side): inputs[side] for side in inputs}},
        unrefined=None,  # it maps one way only
    )
