"""What an earlier `align-all` left in a folder, and whether this one may add to it."""

from __future__ import annotations

from pathlib import Path
from shutil import rmtree

from lexbridge import results
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.base import flag_of
from lexbridge.options.many import decisive
from lexbridge.workflows import one_space
from lexbridge.workflows.alignment_set import AlignmentSet
from lexbridge.workflows.runs import ERROR, RUNS


def holds_a_set(folder: Location) -> bool:
    return results.kind_of(folder) == results.ALIGNMENT_SET


def check_settings(earlier: AlignmentSet, now: AlignmentSet) -> None:
    before, after = (decisive(side.options) | {"hub": side.hub} for side in (earlier, now))
    names = [name for name in before | after if before.get(name) != after.get(name)]
    if "method" in names:  # which brings dozens of settings of its own
        names = [name for name in names if name in before and name in after]
    changed = [f"{flag_of(n)} (was {_shown(before.get(n))}, now {_shown(after.get(n))})" for n in names]
    changed += [f"the language {name} (left out)" for name in earlier.languages if name not in now.languages]
    _refuse(changed, now.folder)


def carry_over(earlier: AlignmentSet, now: AlignmentSet) -> None:
    """Keep the finished runs, if the vectors are the same."""
    changed = [name for name, was in earlier.inputs.items() if was["sha256"] != now.inputs[name]["sha256"]]
    _refuse([f"the vectors of {name}" for name in changed], now.folder)
    # The earlier order decides which language of a pair is the source.
    now.languages = list(dict.fromkeys(earlier.languages + now.languages))
    now.runs = [
        run for run in earlier.runs if run.verdict != ERROR and results.is_result(now.folder / run.job.folder)
    ]
    now.hub_pairs = earlier.hub_pairs


def discard_runs(folder: Path) -> None:
    """Remove the result folders of a set that has been replaced, and nothing else."""
    for entry in [*folder.glob(f"{RUNS}/*"), folder / one_space.FOLDER]:
        if results.is_result(entry):
            rmtree(entry, ignore_errors=True)
    results.discard_training(folder)


def _shown(value: object) -> object:
    return "not set" if value is None else value


def _refuse(changed: list[str], folder: Path) -> None:
    if changed:
        remedy = "change them back, choose another folder, or start afresh with --overwrite"
        raise InputError(f"cannot add to it, as these have changed: {', '.join(changed)}; {remedy}", folder)
