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

if TYPE_CHECKING:
    from lexbridge.language_model.model import LanguageModel
    from lexbridge.translation.translator import Translator

ALIGNED = results.ALIGNMENT, results.ALIGNMENT_SET, results.BOOTSTRAP


def load(folder: Location) -> Alignment | AlignmentSet | LanguageModel | Translator:
    """The result in a folder."""
    kind = results.kind_of(folder)
    if kind == results.LANGUAGE_MODEL:
        from lexbridge.language_model.model import LanguageModel

        return LanguageModel.load(folder)
    if kind in (results.TRANSLATOR, results.BOOTSTRAP):
        from lexbridge.bootstrapping.result import Bootstrap
        from lexbridge.translation.translator import Translator

        return (Translator if kind == results.TRANSLATOR else Bootstrap).load(folder)
    return _load_aligned(folder)


def _load_aligned(folder: Location) -> Alignment | AlignmentSet:
    kind = results.read_manifest(folder, *ALIGNED)["kind"]
    if kind == results.BOOTSTRAP:
        from lexbridge.bootstrapping.storage import read_alignment

        return read_alignment(folder)
    return AlignmentSet.load(folder) if kind == results.ALIGNMENT_SET else Alignment.load(folder)


def load_pair(folder: Location, source: str | None = None, target: str | None = None) -> Alignment:
    """The alignment from `source` to `target`. A folder that holds only one needs neither name."""
    found = _load_aligned(folder)
    if isinstance(found, AlignmentSet):
        if source is None or target is None:
            example = "--from {} --to {}".format(*found.languages)
            raise InputError(f"holds {', '.join(found.languages)}; choose two, as in {example}", folder)
        return found.pair(source, target)
    names = [found.source.language, found.target.language]
    return turned(found) if is_backward(names, source, target, folder) else found


def is_backward(names: list[str], source: str | None, target: str | None, folder: Location) -> bool:
    """Whether --from and --to ask for the way back between a result's two languages."""
    backward = {
        require_language(name, names, flag, str(folder)) != own
        for name, flag, own in zip((source, target), ("--from", "--to"), names, strict=True)
        if name is not None
    }
    if len(backward) > 1:
        raise InputError(f"--from and --to both name {source}; name two of {', '.join(names)}")
    return True in backward


def is_folder(location: Location) -> bool:
    return Path(location).expanduser().is_dir()
