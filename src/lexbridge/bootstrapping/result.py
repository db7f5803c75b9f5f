"""What `bootstrap` gives: a translator for both directions, and the dictionary that came with it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexbridge import results
from lexbridge.alignment.model import Alignment
from lexbridge.alignment.storage import headline
from lexbridge.bootstrapping import storage
from lexbridge.bootstrapping.glossing import languages
from lexbridge.dictionary import Entry
from lexbridge.files import Location
from lexbridge.translation.engine import Engine
from lexbridge.translation.model import Model
from lexbridge.translation.neural import NeuralEngine
from lexbridge.translation.storage import read_model, write_model
from lexbridge.translation.translator import RECORD, Translator

if TYPE_CHECKING:
    from lexbridge.bootstrapping.word_by_word import WordByWord


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bootstrap(Translator):
    """It translates with its network, or else its word-by-word stage, or if it failed its alignment alone."""

    alignment: Alignment
    glossers: Sequence[WordByWord] = ()

    @classmethod
    def joining(
        cls, alignment: Alignment, glossers: Sequence[WordByWord], model: Model | None, record: dict[str, Any]
    ) -> Bootstrap:
        engines: Sequence[Engine | None] = glossers or (None, None)
        if model:
            look_ups = (partial(alignment.lookup_many, reverse=reverse) for reverse in (False, True))
            engines = [NeuralEngine(model, *each) for each in zip(model.ways, look_ups, strict=True)]
            glossers = ()
        source, target = languages(alignment, engines)
        return cls(source, target, model, alignment.verdict, record, alignment=alignment, glossers=glossers)

    @property
    def _is_turned(self) -> bool:
        return self.source_lang != self.alignment.source.language

    def lookup_many(
        self, words: Iterable[str], k: int = 5, reverse: bool = False, **options: Any
    ) -> list[list[Entry]]:
        return self.alignment.lookup_many(words, k, reverse=reverse != self._is_turned, **options)

    def dictionary(self, k: int = 1, reverse: bool = False, **options: Any) -> Iterator[Entry]:
        """As `Alignment.dictionary`."""
        return self.alignment.dictionary(k, reverse=reverse != self._is_turned, **options)

    def write(self, claimed: Path, trained_here: bool = False) -> None:
        alignment = self.alignment
        kept = "network" if self.model else "word by word" if self.glossers else "alignment"
        manifest = headline(alignment) | {"translates_with": kept}
        with results.writing(claimed, results.BOOTSTRAP, manifest | self.record, trained_here) as data:
            alignment.save(data / storage.ALIGNMENT)
            if self.model:
                write_model(data / storage.NETWORK, self.model)
            elif self.glossers:
                from lexbridge.bootstrapping.gloss_files import write_glossers

                write_glossers(data / storage.WORD_BY_WORD, self.glossers)

    @classmethod
    def load(cls, folder: Location) -> Bootstrap:
        manifest = results.read_manifest(folder, results.BOOTSTRAP)
        data = results.data_folder(folder, manifest)
        glossers: Sequence[WordByWord] = ()
        with results.reading(folder):
            model = read_model(data / storage.NETWORK) if manifest["translates_with"] == "network" else None
            if manifest["translates_with"] == "word by word":
                from lexbridge.bootstrapping.gloss_files import read_glossers

                glossers = read_glossers(data / storage.WORD_BY_WORD)
        record = {key: manifest[key] for key in RECORD if key in manifest}
        return cls.joining(storage.read_alignment(folder), glossers, model, record)
