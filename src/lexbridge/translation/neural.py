"""A trained model as an engine: to tokens, through the fastest search at hand, and back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lexbridge.errors import InputError
from lexbridge.options.translation import EngineOptions
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.translation.casing import Casing, in_capitals
from lexbridge.translation.ctranslate import CompiledSearch, sees_cuda
from lexbridge.translation.engine import Translation
from lexbridge.translation.lone_words import LoneWords, LookUp
from lexbridge.translation.model import POSITIONS, Model, Way
from lexbridge.translation.spans import Reading

if TYPE_CHECKING:
    from lexbridge.translation.torch_search import TorchSearch


class NeuralEngine:
    def __init__(self, model: Model, way: Way, look_up: LookUp | None = None) -> None:
        """`look_up` is for a model whose dictionary is not its own lexicon."""
        self.model, self.way = model, way
        self._lone_words = LoneWords(look_up or way.source.lexicon.lookup_many, way.target, model.lowercase)
        self._searches: dict[tuple[str, str, int | None], CompiledSearch | TorchSearch] = {}

    @cached_property
    def reading(self) -> Reading:
        return self.way.source.reading._replace(is_acronym=self._casing.is_acronym)

    @cached_property
    def _casing(self) -> Casing:
        return Casing(() if self.model.lowercase else self.way.source.forms)

    def encode(self, sentences: Sequence[str]) -> list[list[int]]:
        alphabet, plain = self.reading.alphabet, Tokenizer(self.model.lowercase).plain
        assert alphabet is not None
        encoded = self.way.source.vocabulary.encode([alphabet.folded(plain(text)) for text in sentences])
        if max(map(len, encoded), default=0) >= POSITIONS:
            raise InputError(f"a sentence has over {POSITIONS:,} tokens and no place to cut it; split it")
        return encoded

    def search(self, sentences: Sequence[str], n: int, options: EngineOptions) -> list[list[Translation]]:
        read = [(text, False) if text[1:].islower() else self._casing.read(text) for text in sentences]
        texts, dotted = [text for text, _ in read], self.way.target.has_dotted_capital
        found = [listed[:n] for listed in self._lone_words.checked(texts, self._found(texts, n, options))]
        return [
            [Translation(in_capitals(text, dotted), score) for text, score in listed] if shouted else listed
            for listed, (_, shouted) in zip(found, read, strict=True)
        ]

    def _found(self, sentences: Sequence[str], n: int, options: EngineOptions) -> list[list[Translation]]:
        sources, search = self.encode(sentences), self._search(options)
        width = max(n, options.beam or 1)
        order = sorted(range(len(sources)), key=lambda number: -len(sources[number]))
        batches = list(
            _batches([sources[number] for number in order], search.batch_tokens // width, search.workers)
        )
        found = dict(zip(order, search(batches, width, n), strict=True))
        decode = self.way.target.vocabulary.decode
        return [
            list(map(Translation, decode([tokens for _, tokens in listed]), (score for score, _ in listed)))
            for listed in map(found.__getitem__, range(len(sources)))
        ]

    def _search(self, options: EngineOptions) -> CompiledSearch | TorchSearch:
        key = options.engine, options.device, options.threads
        if key not in self._searches:
            if (engine := self._engine(options)) == "torch":
                from lexbridge.translation.torch_search import TorchSearch

                self._searches[key] = TorchSearch(self.model, self.way, options)
            else:
                self._searches[key] = CompiledSearch(self.model, self.way, engine, options.threads)
        return self._searches[key]

    def _engine(self, options: EngineOptions) -> str:
        """On a GPU torch runs it, as CTranslate2 needs CUDA libraries of a version of its own."""
        compiles = self.model.shape.arch == "transformer" and not options.device.startswith("cuda")
        if options.engine == "auto":
            return "int8" if compiles and (options.device == "cpu" or not sees_cuda()) else "torch"
        if options.engine != "torch" and not compiles:
            raise InputError(f"--engine {options.engine} runs only a Transformer, on the CPU; leave it out")
        return options.engine


def _batches(longest_first: list[list[int]], tokens: int, workers: int) -> Iterator[list[list[int]]]:
    start, share = 0, -(-len(longest_first) // workers)
    while start < len(longest_first):
        size = max(1, min(share, tokens // (len(longest_first[start]) + 1)))
        yield longest_first[start : start + size]
        start += size
