"""A sentence translator, and what can be asked of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, overload

from lexbridge import results
from lexbridge.dictionary import Entry
from lexbridge.dictionary.matching import listed_words
from lexbridge.errors import InputError
from lexbridge.files import Location, atomic_write, require_absent
from lexbridge.options.alignment import DictionaryOptions, LookupOptions, RetrievalOptions
from lexbridge.options.translation import BleuOptions, TranslateOptions
from lexbridge.translation import storage
from lexbridge.translation.ctranslate import converted
from lexbridge.translation.engine import Engine, Translation
from lexbridge.translation.glossary import Glossary, GlossaryLike
from lexbridge.translation.model import Model
from lexbridge.translation.neural import NeuralEngine
from lexbridge.translation.scores import TranslationScores, score
from lexbridge.translation.texts import translate_texts
from lexbridge.visible import visible

if TYPE_CHECKING:
    from lexbridge.corpus import CorpusLike

MOST_ALTERNATIVES = 256
_AnyOptions = TypeVar("_AnyOptions", bound=TranslateOptions)
RECORD = ("options", "settings", "inputs", "metrics", "history", "samples")


class Language(NamedTuple):
    name: str
    frequent_words: list[str]
    lookup: Callable[[str, int], list[Entry]]
    engine: Engine | None  # from this language


@dataclass(frozen=True, eq=False, repr=False)
class Translator:
    """Methods that translate take `glossary`, `beam`, `reverse`, `engine`, `device` and `threads`."""

    source: Language
    target: Language
    model: Model | None = None  # a word-by-word translator has none
    verdict: str | None = None  # of the alignment that it grew from
    record: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model, record: dict[str, Any] | None = None) -> Translator:
        engines = [*(NeuralEngine(model, way) for way in model.ways), None]
        source, target = (
            Language(side.language, list(side.lexicon.words), side.lexicon.lookup, engine)
            for side, engine in zip(model.sides, engines, strict=False)
        )
        return cls(source, target, model, record=record or {})

    @property
    def source_lang(self) -> str:
        return self.source.name

    @property
    def target_lang(self) -> str:
        return self.target.name

    @property
    def frequent_words(self) -> list[str]:
        return self.source.frequent_words

    @property
    def frequent_target_words(self) -> list[str]:
        return self.target.frequent_words

    def reversed(self) -> Self:
        if self.target.engine is None:
            raise InputError(
                f"this model translates only {self.source_lang} to {self.target_lang}; "
                "train one with the files swapped, or with --two-way"
            )
        return replace(self, source=self.target, target=self.source)

    def using(self, **options: Any) -> Self:
        """The same translator with other defaults."""
        TranslateOptions.resolve(options)
        turned = self.reversed() if options.pop("reverse", False) else self
        return replace(turned, defaults=self.defaults | options)

    def _resolved(self, kind: type[_AnyOptions], options: dict[str, Any]) -> tuple[Self, _AnyOptions]:
        chosen = kind.resolve(self.defaults | options)
        chosen = replace(chosen, beam=chosen.beam or (self.model.beam if self.model else 5))
        return self.reversed() if chosen.reverse else self, chosen

    @overload
    def translate(self, texts: str, **options: Any) -> str: ...
    @overload
    def translate(self, texts: Iterable[str], **options: Any) -> list[str]: ...
    def translate(self, texts: str | Iterable[str], **options: Any) -> str | list[str]:
        """One translation for each text. A text may hold many sentences and lines."""
        best = [found[0].text for found in self.alternatives(texts, 1, **options)]
        return best[0] if isinstance(texts, str) else best

    def alternatives(
        self, texts: str | Iterable[str], n: int = 5, *, glossary: GlossaryLike | None = None, **options: Any
    ) -> list[list[Translation]]:
        """Up to n different translations of each text with their scores, best first."""
        facing, chosen = self._resolved(TranslateOptions, options)
        texts = [texts] if isinstance(texts, str) else list(texts)
        if odd := [text for text in texts if not isinstance(text, str)]:
            raise InputError(f"{odd[0]!r} is not text; give a string or a list of strings")
        if not 1 <= n <= MOST_ALTERNATIVES:
            raise InputError(f"the number of alternatives must be from 1 to {MOST_ALTERNATIVES}, not {n}")
        terms = None if glossary is None else Glossary.coerce(glossary, chosen.encoding)
        assert facing.source.engine is not None
        return translate_texts(facing.source.engine, texts, n, terms, chosen)

    def translate_file(
        self,
        path: Location,
        output: Location,
        *,
        format: str | None = None,
        memory: CorpusLike | None = None,
        overwrite: bool = False,
        glossary: GlossaryLike | None = None,
        **options: Any,
    ) -> dict[str, int]:
        """Translate lines of text, or a PO, XLIFF or HTML file, and return counts of what was done."""
        from lexbridge import documents
        from lexbridge.translation import files

        facing, chosen = self._resolved(TranslateOptions, options)
        terms = None if glossary is None else Glossary.coerce(glossary, chosen.encoding)

        def translate(texts: list[str]) -> list[str]:
            return self.translate(texts, glossary=terms, **options)

        known, counts = files.remembered(memory, facing, chosen.encoding), Counter[str]()
        format = format or documents.format_of(path) or "text"
        require_absent(output, overwrite)
        with atomic_write(output) as stream:
            if format != "text":
                languages = {"source_lang": facing.source_lang, "target_lang": facing.target_lang}
                done = documents.translate_document(
                    path, format, translate, memory=known, encoding=chosen.encoding, **languages
                )
                stream.write(done.content)
                return {"translated": done.translated, "from_memory": done.from_memory, "left": done.left}
            for lines, recalled in files.translated_lines(path, translate, known, chosen.encoding):
                shown = map(visible, lines) if output == "-" and stream.isatty() else lines
                stream.write("".join(f"{line}\n" for line in shown).encode())
                stream.flush()
                counts.update(translated=len(lines) - recalled, from_memory=recalled)
        return {name: counts[name] for name in ("translated", "from_memory", "left")}

    def lookup(self, word: str, k: int = 5, reverse: bool = False) -> list[Entry]:
        """The best translations of a word. There are none for an unknown word."""
        for side in self.model.sides if self.model else ():
            if side.lexicon.is_of_characters:
                remedy = "for a dictionary, the text must be segmented first, and given to embed and align"
                raise InputError(f"{side.language} has no spaces between its words; {remedy}")
        return (self.target if reverse else self.source).lookup(word, k)

    def lookup_many(self, words: Iterable[str], k: int = 5, **options: Any) -> list[list[Entry]]:
        chosen = LookupOptions.resolve({"k": k, **options})
        _refuse_retrieval(chosen)
        return [self.lookup(word, chosen.k, chosen.reverse) for word in listed_words(words)]

    def dictionary(self, k: int = 1, reverse: bool = False, **options: Any) -> Iterator[Entry]:
        """Every word's translations. Also takes `mutual`, `min_confidence` and `max_words`."""
        chosen = DictionaryOptions.resolve({"k": k, **options})
        _refuse_retrieval(chosen)
        words = (self.target if reverse else self.source).frequent_words[: chosen.max_words]

        def is_mutual(entry: Entry) -> bool:
            return any(
                back.translation == entry.word for back in self.lookup(entry.translation, 1, not reverse)
            )

        return (
            entry
            for word in words
            for entry in self.lookup(word, 1 if chosen.mutual else chosen.k, reverse)
            if entry.confidence >= chosen.min_confidence and (not chosen.mutual or is_mutual(entry))
        )

    def evaluate(
        self, corpus: CorpusLike, *, glossary: GlossaryLike | None = None, **options: Any
    ) -> TranslationScores:
        """Score on a parallel corpus, or on the test split of a prepared one."""
        from lexbridge.translation.files import facing_corpus

        facing, chosen = self._resolved(BleuOptions, options)
        pairs = facing_corpus(corpus, facing, chosen.encoding, "test")
        options.pop("lowercase", None)
        outputs = self.translate(pairs.sources, glossary=glossary, **options)
        lowercase = chosen.lowercase or bool(self.model and self.model.lowercase)
        return score(outputs, pairs.targets, facing.target_lang, lowercase)

    def export(self, folder: Location, int8: bool = False, overwrite: bool = False) -> list[Location]:
        """Write this direction as a CTranslate2 model with its SentencePiece model, and return the files."""
        engine = self.source.engine
        if not isinstance(engine, NeuralEngine) or engine.model.shape.arch != "transformer":
            remedy = "train with --arch transformer" if self.model else "for its vectors, add --format text"
            raise InputError(f"CTranslate2 runs only Transformers, and this is none; {remedy}")
        files = converted(engine.model, engine.way, "int8" if int8 else None)
        files[storage.SUBWORDS] = engine.way.source.vocabulary.to_bytes()
        paths = {Path(folder).expanduser() / name: data for name, data in sorted(files.items())}
        for path in paths:
            require_absent(path, overwrite)
        for path, data in paths.items():
            with atomic_write(path) as stream:
                stream.write(data)
        return list(paths)

    def save(self, folder: Location, overwrite: bool = False) -> None:
        with results.claim(folder, overwrite) as claimed:
            self.write(claimed)

    def write(self, claimed: Path, trained_here: bool = False) -> None:
        if self.model is None:
            raise InputError("a word-by-word translator is made from its alignment; save that")
        names: Sequence[str] = [side.language for side in self.model.sides]
        manifest = {"source_lang": names[0], "target_lang": names[1], "two_way": self.model.two_way}
        with results.writing(claimed, results.TRANSLATOR, manifest | self.record, trained_here) as data:
            storage.write_model(data, self.model)

    @classmethod
    def load(cls, folder: Location) -> Translator:
        manifest = results.read_manifest(folder, results.TRANSLATOR)
        with results.reading(folder):
            model = storage.read_model(results.data_folder(folder, manifest))
        return cls.of(model, {key: manifest[key] for key in RECORD if key in manifest})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.source_lang} to {self.target_lang})"


def _refuse_retrieval(options: RetrievalOptions) -> None:
    if options.retrieval != RetrievalOptions.retrieval:
        raise InputError("--retrieval needs word vectors, and a trained translator has none; leave it out")
