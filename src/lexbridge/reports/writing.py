"""`report`: choose the page for a result, and write it."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Protocol, cast, runtime_checkable

from lexbridge import results
from lexbridge.alignment.model import Alignment
from lexbridge.dictionary import DictionaryLike
from lexbridge.errors import InputError
from lexbridge.files import Location, atomic_write, require_absent
from lexbridge.options.base import flag_of
from lexbridge.options.report import ReportOptions
from lexbridge.reports import alignment_set
from lexbridge.reports.alignment import alignment_page
from lexbridge.reports.language_model import language_model_page
from lexbridge.reports.page import Page
from lexbridge.reports.translator import translator_page
from lexbridge.translation.translator import Translator
from lexbridge.workflows.loading import ALIGNED, load


@runtime_checkable
class Saved(Protocol):
    """A result that lives in a folder, as that of `align_all` does."""

    folder: Path


def report(
    result: Alignment | Translator | Saved | Location,
    output: Location,
    reference: DictionaryLike | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Write an offline HTML page on a result or its folder, and return its headline facts.

    A `reference` dictionary adds scores. `options` are the fields of `ReportOptions`.
    """
    chosen = ReportOptions.resolve(options)
    require_absent(output, overwrite)
    with atomic_write(output) as stream:  # opened first, so that a bad path is refused before the work
        page = _page_for(result.folder if isinstance(result, Saved) else result, reference, chosen)
        stream.write(page.html.encode())
    return page.facts


def _page_for(
    result: Alignment | Translator | Location, reference: DictionaryLike | None, options: ReportOptions
) -> Page:
    if isinstance(result, Alignment):
        return alignment_page(result, reference, options)
    if isinstance(result, Translator):
        _refuse_dictionary_options(options)
        if reference is not None:
            raise InputError("a translator's page takes no reference; score it with evaluate")
        return translator_page(result, options)
    kind = results.read_manifest(result, results.TRANSLATOR, results.LANGUAGE_MODEL, *ALIGNED)["kind"]
    if kind in (results.LANGUAGE_MODEL, results.ALIGNMENT_SET):
        _refuse_dictionary_options(options)
    if kind == results.LANGUAGE_MODEL:
        if reference is not None:
            raise InputError("a language model takes no reference here; score it with evaluate", result)
        return language_model_page(result)
    if kind != results.ALIGNMENT_SET:
        return _page_for(cast("Alignment | Translator", load(result)), reference, options)
    if reference is not None:
        raise InputError("a reference scores one pair; choose it with --from and --to", result)
    return alignment_set.set_page(result)


def _refuse_dictionary_options(options: ReportOptions) -> None:
    for name in ("k", "max_words", "retrieval", "reverse"):
        if getattr(options, name) != getattr(ReportOptions, name):
            cause = f"{flag_of(name)} needs the page on a dictionary"
            raise InputError(
                f"{cause}: of an alignment, or of a pair that --from and --to name in a larger result"
            )
