"""A trained language model, and its result folder."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lexbridge import results, runtime
from lexbridge.errors import InputError
from lexbridge.files import Location, atomic_write, require_absent
from lexbridge.files.writing import require_not_an_input
from lexbridge.language_model import networks
from lexbridge.language_model.ranking import LogRank, log_rank, rank
from lexbridge.language_model.windows import Shape
from lexbridge.options import ComputeOptions
from lexbridge.options.language_model import LanguageModelOptions, RankOptions, ScoreOptions
from lexbridge.text import EncodedText, Texts, Tokenizer
from lexbridge.text.encoded import Ids, listed
from lexbridge.vectors import Vectors


class SentenceScore(NamedTuple):
    """Means over a sentence's known words, or None if it has none."""

    score: float | None  # higher is likelier
    log_rank: float | None  # lower is likelier
    words: int


@dataclass(eq=False, repr=False)
class LanguageModel:
    """Methods that compute take `device` and `threads` as keywords."""

    network: networks.Network
    words: list[str]
    counts: NDArray[np.int64]  # in the training text
    options: LanguageModelOptions
    record: dict[str, Any] = field(default_factory=dict)  # inputs, metrics and history

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.options.lowercase, self.options.tokenized)

    @property
    def shape(self) -> Shape:
        return Shape(
            self.options.window, len(self.words) - self.options.unknown_token, self.options.unknown_token
        )

    @property
    def vectors(self) -> Vectors:
        return Vectors(self.words, self.network.embeddings.detach().cpu().numpy())

    def windows_of(self, texts: Texts, size: int, encoding: str, seed: int = 0) -> Ids:
        known = self.words[self.options.unknown_token :]
        windows = self.shape.sample(EncodedText.read(texts, self.tokenizer, encoding, known).ids, size, seed)
        if not len(windows):
            message = (
                f"no line has {self.options.window} words in a row that the model knows; check the language"
            )
            raise InputError(message, ", ".join(map(str, listed(texts))))
        return windows

    def evaluate(self, texts: Texts, details: Location | None = None, **options: Any) -> LogRank:
        """Log-rank on `test_windows` windows of the text. `details` names a file for a row on each."""
        chosen = RankOptions.resolve(options)
        if details is not None:
            require_not_an_input(details, listed(texts))
        windows = self.windows_of(texts, chosen.test_windows, chosen.encoding, chosen.seed)
        with self._computing(chosen):
            return log_rank(self.network, windows, self.words, self.counts, details)

    def score(self, sentences: Iterable[str], **options: Any) -> list[SentenceScore]:
        """Score each known word after the words before it, and average."""
        each = [
            sliding_window_view(self._numbered(line), self.options.window)[1:] for line in _lines(sentences)
        ]
        each = [windows[windows[:, -1] >= 0] for windows in each]
        if not sum(map(len, each)):
            return [SentenceScore(None, None, 0) for _ in each]
        with self._computing(ScoreOptions.resolve(options)):
            ranked = rank(self.network, np.concatenate(each))
        ends = np.cumsum([len(windows) for windows in each])[:-1]
        return [
            SentenceScore(float(scores.mean()), float(logs.mean()), len(logs))
            if len(logs)
            else SentenceScore(None, None, 0)
            for scores, logs in zip(
                np.split(ranked.scores, ends), np.split(np.log(ranked.ranks), ends), strict=True
            )
        ]

    def next_words(
        self, contexts: Iterable[str], k: int = 10, **options: Any
    ) -> list[list[tuple[str, float]]]:
        """The k best words to follow each context, with their scores."""
        chosen, size = ScoreOptions.resolve({"k": k, **options}), self.options.window - 1
        numbers = np.array([self._numbered(line)[-size:] for line in _lines(contexts)], np.int64).reshape(
            -1, size
        )
        found: list[list[tuple[str, float]]] = []
        with self._computing(chosen):
            for scores in self.network.all_scores(runtime.tensor(numbers, self.network.embeddings.device)):
                values, columns = scores.topk(min(chosen.k, len(self.words)))
                for row, leaders in zip(values.tolist(), columns.tolist(), strict=True):
                    found.append(
                        [(self.words[column], value) for column, value in zip(leaders, row, strict=True)]
                    )
        return found

    def _numbered(self, line: str) -> Ids:
        """The line's words after a window of padding. Padding, and an unknown word without a token, is -1."""
        unknown = 0 if self.options.unknown_token else -1
        numbers = [self._index.get(token, unknown) for token in self.tokenizer.tokens(line)]
        return np.array([-1] * self.options.window + numbers, np.int32)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @contextmanager
    def _computing(self, options: ComputeOptions) -> Iterator[None]:
        with runtime.computing(options) as device:
            self.network.to(device)
            yield

    def export(self, path: Location, format: str | None = None, overwrite: bool = False) -> list[Location]:
        """Write the word embeddings as one file of vectors."""
        require_absent(path, overwrite)
        self.vectors.save(path, format)
        return [path]

    def save(self, folder: Location, overwrite: bool = False) -> None:
        with results.claim(folder, overwrite) as claimed:
            self.write(claimed)

    def write(self, claimed: Path, trained_here: bool = False) -> None:
        manifest = {"words": len(self.words), "options": self.options.record(), **self.record}
        weights = {name: tensor.cpu().contiguous() for name, tensor in self.network.state_dict().items()}
        with results.writing(claimed, results.LANGUAGE_MODEL, manifest, trained_here) as data:
            with atomic_write(data / "weights.safetensors") as stream:
                stream.write(safetensors.torch.save(weights))
            with atomic_write(data / "vocabulary.json") as stream:
                stream.write(json.dumps({"words": self.words, "counts": self.counts.tolist()}).encode())

    @classmethod
    def load(cls, folder: Location) -> LanguageModel:
        manifest = results.read_manifest(folder, results.LANGUAGE_MODEL)
        data = results.data_folder(folder, manifest)
        with results.reading(folder):
            options = LanguageModelOptions(**manifest["options"])
            vocabulary = json.loads((data / "vocabulary.json").read_bytes())
            network = networks.build(len(vocabulary["words"]), options, runtime.generator(0))
            network.load_state_dict(safetensors.torch.load_file(data / "weights.safetensors"))
            record = {key: manifest[key] for key in ("inputs", "metrics", "history")}
            return cls(network, vocabulary["words"], np.array(vocabulary["counts"]), options, record)

    def __repr__(self) -> str:
        return f"LanguageModel({len(self.words):,} words, {self.options.network})"


def _lines(lines: Iterable[str]) -> Iterable[str]:
    return [lines] if isinstance(lines, str) else lines
