"""Any result that knows two languages, as a translator."""

from __future__ import annotations

from typing import Any

from lexbridge import results
from lexbridge.files import Location
from lexbridge.translation.translator import Translator
from lexbridge.workflows.alignment_set import AlignmentSet
from lexbridge.workflows.loading import ALIGNED, is_backward, load, load_pair


def load_translator(folder: Location, source: str | None = None, target: str | None = None) -> Translator:
    """The translator from `source` to `target`. An alignment glosses word by word."""
    kind = results.read_manifest(folder, results.TRANSLATOR, *ALIGNED)["kind"]
    if kind not in (results.TRANSLATOR, results.BOOTSTRAP):
        from lexbridge.bootstrapping.glossing import glossing

        return glossing(load_pair(folder, source, target))
    found = load(folder)
    assert isinstance(found, Translator)
    return found.using(reverse=is_backward([found.source_lang, found.target_lang], source, target, folder))


def load_translators(folder: Location, **options: Any) -> list[Translator]:
    """One for each direction that the folder offers."""
    if results.kind_of(folder) == results.ALIGNMENT_SET:
        names = AlignmentSet.load(folder).languages
        return [load_translator(folder, a, b).using(**options) for a in names for b in names if a != b]
    found = load_translator(folder).using(**options)
    return [found, found.reversed()] if found.target.engine else [found]
