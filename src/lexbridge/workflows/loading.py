"""Open whatever a result folder holds."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lexbridge import results
from lexbridge.alignment.model import Alignment
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.workflows.alignment_set import AlignmentSet, turned
from lexbridge.workflows.naming import require_language
from lexbridge.workflows.resuming import holds_a_set

if TYPE_CHECKING:
    from lexbridge.language_model.model import LanguageModel


def holds_a_language_model(location: Location) -> bool:
    return results.is_result(location) and results.read_manifest(location)["kind"] == results.LANGUAGE_MODEL


def load(folder: Location) -> Alignment | AlignmentSet | LanguageModel:
    """The result in a folder."""
    if holds_a_language_model(folder):
        from lexbridge.language_model.model import LanguageModel

        return LanguageModel.load(folder)
    return _load_aligned(folder)


def _load_aligned(folder: Location) -> Alignment | AlignmentSet:
    return AlignmentSet.load(folder) if holds_a_set(folder) else Alignment.load(folder)


def load_pair(folder: Location, source: str | None = None, target: str | None = None) -> Alignment:
    """The alignment from `source` to `target`. A folder that holds only one needs neither name."""
    found = _load_aligned(folder)
    if isinstance(found, AlignmentSet):
        if source is None or target is None:
            example = "--from {} --to {}".format(*found.languages)
            raise InputError(f"holds {', '.join(found.languages)}; choose two, as in {example}", folder)
        return found.pair(source, target)
    names = [found.source.language, found.target.language]
    backward = {
        require_language(name, names, flag, str(folder)) != own
        for name, flag, own in zip((source, target), ("--from", "--to"), names, strict=True)
        if name is not None
    }
    if len(backward) > 1:
        raise InputError(f"--from and --to both name {source}; name two of {', '.join(names)}")
    return turned(found) if True in backward else found


def is_folder(location: Location) -> bool:
    return Path(location).expanduser().is_dir()
