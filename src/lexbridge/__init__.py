"""From text in two languages to a dictionary and a translator. Names load on first use."""

from __future__ import annotations

from importlib import import_module

from lexbridge.version import __version__

TYPE_CHECKING = False  # as typing's, which is slow to import
if TYPE_CHECKING:
    from lexbridge.alignment.model import Alignment
    from lexbridge.alignment.pipeline import align
    from lexbridge.alignment.similarity import evaluate_similarity
    from lexbridge.bootstrapping.pipeline import bootstrap
    from lexbridge.bootstrapping.result import Bootstrap
    from lexbridge.corpus import Corpus, prepare
    from lexbridge.dictionary import Dictionary, Entry
    from lexbridge.embedding.training import embed
    from lexbridge.errors import InputError
    from lexbridge.language_model.model import LanguageModel
    from lexbridge.language_model.training import train_lm
    from lexbridge.reports import report
    from lexbridge.translation.training import train
    from lexbridge.translation.translator import Translator
    from lexbridge.vectors import Vectors
    from lexbridge.vectors.neighbours import neighbors
    from lexbridge.workflows.alignment_set import AlignmentSet
    from lexbridge.workflows.all_pairs import align_all
    from lexbridge.workflows.describing import info
    from lexbridge.workflows.loading import load

_HOMES = {
    "Alignment": "alignment.model",
    "AlignmentSet": "workflows.alignment_set",
    "Bootstrap": "bootstrapping.result",
    "Corpus": "corpus",
    "Dictionary": "dictionary",
    "Entry": "dictionary",
    "InputError": "errors",
    "LanguageModel": "language_model.model",
    "Translator": "translation.translator",
    "Vectors": "vectors",
    "align": "alignment.pipeline",
    "align_all": "workflows.all_pairs",
    "bootstrap": "bootstrapping.pipeline",
    "embed": "embedding.training",
    "evaluate_similarity": "alignment.similarity",
    "info": "workflows.describing",
    "load": "workflows.loading",
    "neighbors": "vectors.neighbours",
    "prepare": "corpus",
    "report": "reports",
    "train": "translation.training",
    "train_lm": "language_model.training",
}
__all__ = [
    "Alignment",
    "AlignmentSet",
    "Bootstrap",
    "Corpus",
    "Dictionary",
    "Entry",
    "InputError",
    "LanguageModel",
    "Translator",
    "Vectors",
    "__version__",
    "align",
    "align_all",
    "bootstrap",
    "embed",
    "evaluate_similarity",
    "info",
    "load",
    "neighbors",
    "prepare",
    "report",
    "train",
    "train_lm",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexbridge' has no attribute {name!r}")
    return getattr(import_module(f"lexbridge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
