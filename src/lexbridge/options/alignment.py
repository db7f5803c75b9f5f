"""Options of alignment, and of the commands that use one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from lexbridge.errors import InputError
from lexbridge.options.adversarial import ADVERSARIAL_PRESETS, AdversarialOptions
from lexbridge.options.base import ComputeOptions, TextOptions, flag_of, option, spec_of

METHODS = ("auto", "self-learning", "procrustes", "adversarial")
RETRIEVALS = ("ranked", "csls", "nn")
MAX_K = 1000
_REFINING = ("procrustes", "adversarial")


@dataclass(frozen=True, kw_only=True)
class AlignOptions(AdversarialOptions, TextOptions):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "vecmap": {"method": "self-learning"},
        **{name: {"method": "adversarial", **values} for name, values in ADVERSARIAL_PRESETS.items()},
    }

    method: str = option("auto", "how to learn the mapping", choices=METHODS)
    preset: str | None = option(
        None, "named settings: vecmap for self-learning, the others for adversarial", choices=tuple(PRESETS)
    )
    spelling: bool = option(True, "use how words are spelled, to start from and to rank candidates")
    max_words: int = option(200_000, "words to read from each side", low=1)
    starts: int = option(20, "the most unsupervised starts to try before giving up", low=2, high=1000)
    polish: str = option(
        "auto",
        "gradient refinement after self-learning; auto chooses on held-out pairs of the dictionary",
        choices=("auto", "none", "contrastive", "rcsls"),
    )
    csls_k: int = option(10, "neighbours in the hub penalty of CSLS", low=1, high=MAX_K)
    source_lang: str | None = option(None, "name of the source language (default: from the file's name)")
    target_lang: str | None = option(None, "name of the target language (default: from the file's name)")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.preset and self.method != (wanted := self.PRESETS[self.preset]["method"]):
            raise InputError(f"--preset {self.preset} belongs to --method {wanted}, not {self.method}")
        if self.method != "adversarial":
            for declared in fields(self):
                changed = getattr(self, declared.name) != declared.default
                if changed and spec_of(declared).group == "adversarial":
                    raise InputError(f"{flag_of(declared.name)} needs --method adversarial")
        if self.refinements is not None and self.method not in _REFINING:
            raise InputError("--refinements needs --method procrustes or adversarial")
        procrustes = self.method == "procrustes" or self.refine_by == "procrustes"
        if (
            self.refinement_words != AlignOptions.refinement_words
            and not procrustes
            and self.preset in (None, "fast", "vecmap")
        ):
            raise InputError("--refinement-words needs --method procrustes, or --refine-by procrustes")
        if self.polish not in ("auto", "none") and self.method != "auto":
            raise InputError(f"--polish {self.polish} needs --method auto")

    @classmethod
    def resolve(cls, values: Mapping[str, Any]) -> AlignOptions:
        if values.get("method") == "adversarial" and values.get("preset") is None:
            values = {**values, "preset": "fast"}
        return super().resolve(values)

    def record(self) -> dict[str, Any]:
        unused = {f.name for f in fields(self) if spec_of(f).group == "adversarial"}
        if self.method not in _REFINING:
            unused.add("refinement_words")
        values = super().record()
        return values if self.method == "adversarial" else {n: values[n] for n in values if n not in unused}


@dataclass(frozen=True, kw_only=True)
class RetrievalOptions(ComputeOptions):
    retrieval: str = option(
        "ranked",
        "ranked: CSLS with spelling and frequency; csls: plain CSLS; nn: nearest neighbour by cosine",
        choices=RETRIEVALS,
    )
    reverse: bool = option(False, "go from the target language to the source")


@dataclass(frozen=True, kw_only=True)
class LookupOptions(RetrievalOptions, TextOptions):
    k: int = option(5, "translations for each word", low=1, high=MAX_K)


@dataclass(frozen=True, kw_only=True)
class DictionaryOptions(RetrievalOptions):
    k: int = option(1, "translations for each word; given pairs are never cut", low=1, high=MAX_K)
    mutual: bool = option(False, "keep only words that are each other's best translation: one row a word")
    min_confidence: float = option(0.0, "keep only entries at least this likely to be right", low=0, high=1)
    max_words: int | None = option(None, "translate only this many of the first words", low=1)


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(RetrievalOptions, TextOptions):
    pass
