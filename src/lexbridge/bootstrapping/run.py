"""The stages in their order, each made or taken from an earlier run, within the time allowed."""

from __future__ import annotations

import time
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch

from lexbridge import results, runtime
from lexbridge.alignment.model import Alignment
from lexbridge.bootstrapping import first_stages, storage
from lexbridge.bootstrapping.gloss_files import read_glossers, write_glossers
from lexbridge.bootstrapping.glossing import Gloss
from lexbridge.bootstrapping.judging import SAMPLES, judged, merit
from lexbridge.bootstrapping.monolingual import Monolingual
from lexbridge.bootstrapping.network import Trained, train_network
from lexbridge.bootstrapping.result import Bootstrap
from lexbridge.bootstrapping.retrofit import retrofitted
from lexbridge.bootstrapping.stages import Stages
from lexbridge.bootstrapping.word_by_word import WordByWord
from lexbridge.corpus import Corpus
from lexbridge.dictionary import Dictionary
from lexbridge.options.bootstrap import MINUTES, BootstrapOptions
from lexbridge.options.translation import EngineOptions
from lexbridge.progress import log
from lexbridge.training.team import Team
from lexbridge.translation import material
from lexbridge.translation.engine import Engine
from lexbridge.translation.lexicon import Lexicon
from lexbridge.translation.material import Text
from lexbridge.translation.neural import NeuralEngine
from lexbridge.vectors import Vectors

_ALIGNED, _FIRST_GLOSS, _NETWORK = "alignment", "language model chooses", "back-translation"
_ROUNDS_END_BY = 0.7  # of the time
_LEAST_NETWORK_SECONDS = 45
_CLOSING_SECONDS, _CLOSING_SECONDS_PER_WORD = 9.0, 2e-4  # the last round, judging, and the final dictionary
_WORDS_IN_A_SECOND, _LINKS = 15_000, 12_000_000  # that a core translates; that the dictionary learns from


@dataclass
class Run:
    texts: Sequence[Monolingual]
    dictionary: Dictionary | None
    parallel: Corpus | None
    options: BootstrapOptions
    stages: Stages
    folder: Path
    identity: dict[str, Any]
    record: dict[str, Any] = field(default_factory=lambda: {"metrics": {}, "history": {}})

    def result(self) -> Bootstrap:
        with runtime.computing(self.options) as device:
            alignment = self._alignment()
            if alignment.verdict == "failed":
                return Bootstrap.joining(alignment, (), None, self._recorded(self.stages.done[-1]))
            glossers = self._word_by_word(alignment)
            if self._left() < 0:
                log.warning("--minutes is spent, as the stages up to word by word always run to their end")
            kept = max((stage for stage in self.stages.done if stage.get("tables")), key=merit)
            trained = self._network(glossers, alignment, device)
            model, engines = None, list[Engine](glossers)
            if trained:
                neural = [NeuralEngine(trained.model, way) for way in trained.model.ways]
                last = self._judged(_NETWORK, neural, glossers)
                earlier = sum(stage["seconds"] for stage in self.stages.done)  # the loop counts every run
                last["seconds"] = round(trained.record["metrics"]["seconds"] - earlier, 2)
                self.record |= trained.record
                self.record["history"]["stages"] = [last]
                if merit(last) >= merit(kept):
                    kept, model, engines = last, trained.model, list(neural)
            alignment = retrofitted(alignment, material.lexicons(self._translated(engines), _LINKS), device)
            return Bootstrap.joining(alignment, glossers, model, self._recorded(kept))

    def _recorded(self, kept: dict[str, Any]) -> dict[str, Any]:
        self.record["history"]["stages"] = self.stages.done + self.record["history"].get("stages", [])
        figures = {name: kept[name] for name in ("round_trip_bleu", "fluency") if name in kept}
        seconds = max(self.stages.seconds, self.record["metrics"].get("seconds", 0))
        self.record["metrics"] |= figures | {"kept": kept["name"], "seconds": round(seconds, 2)}
        inputs: dict[str, Any] = {
            side: {"words": text.words, "sentences_used": len(text.sentences), "crc32": text.fingerprint}
            for side, text in zip(("source", "target"), self.texts, strict=True)
        }
        inputs |= {"dictionary_pairs": len(self.dictionary or ()), "parallel_pairs": len(self.parallel or ())}
        samples = [[sentence, ""] for sentence in self.texts[0].held_out[:SAMPLES]]
        return self.record | {"options": self.options.record(), "inputs": inputs, "samples": samples}

    @cached_property
    def _lexicons(self) -> tuple[Lexicon, Lexicon]:
        """Of the parallel sentences."""
        return (
            material.lexicons(Text.of(self.parallel, True)) if self.parallel else (Lexicon({}), Lexicon({}))
        )

    def _left(self, share: float = 1.0) -> float:
        minutes = self.options.minutes
        return float("inf") if minutes is None else 60 * minutes * share - self.stages.seconds

    def _judged(self, name: str, engines: Sequence[Engine], glossers: Sequence[WordByWord]) -> dict[str, Any]:
        figures = judged(engines, self.texts, glossers, self.options)
        log.info(
            "%s: BLEU there and back %.1f, fluency %.2f",
            name.capitalize(),
            figures["round_trip_bleu"],
            figures["fluency"],
        )
        return self.stages.noted(name, **figures)

    def _vectors(self, text: Monolingual, side: str) -> Vectors:
        name, file = f"{side} vectors", self.stages.folder / f"{side}.safetensors"
        if not self.stages.has(name):
            first_stages.vectors_of(text, self.options).save(file)
            self.stages.keep(self.stages.noted(name))
        return Vectors.load(file)

    def _alignment(self) -> Alignment:
        place = self.stages.folder / storage.ALIGNMENT
        if self.stages.has(_ALIGNED):
            return Alignment.load(place)
        vectors = [self._vectors(*each) for each in zip(self.texts, ("source", "target"), strict=True)]
        alignment = first_stages.aligned(vectors, self.texts, self.dictionary, self._lexicons, self.options)
        if alignment.verdict != "good":
            alignment = first_stages.with_advice_on_texts(alignment, self.texts)
        alignment.save(place, overwrite=True)
        self.stages.keep(self.stages.noted(_ALIGNED, verdict=alignment.verdict))
        log.info("Alignment: %s. %s", alignment.verdict, " ".join(alignment.judgement.evidence))
        return alignment

    def _word_by_word(self, alignment: Alignment) -> list[WordByWord]:
        place = self.stages.folder / storage.WORD_BY_WORD
        if self.stages.has(_FIRST_GLOSS):
            with results.reading(self.folder):
                return read_glossers(place)
        plain: list[dict[str, Any]] = []
        rounds: list[tuple[dict[str, Any], list[WordByWord]]] = []
        for number, glossers in enumerate(
            first_stages.word_by_word(alignment, self.texts, self._lexicons, self.options)
        ):
            if not number:
                plain.append(
                    self._judged(
                        "best word alone", [Gloss(alignment, False), Gloss(alignment, True)], glossers
                    )
                )
            name = f"lexicon, round {number}" if number else _FIRST_GLOSS
            rounds.append((self._judged(name, glossers, glossers) | {"tables": True}, glossers))
            if self._left(_ROUNDS_END_BY) < 0:
                break
        best = max(rounds, key=lambda each: merit(each[0]))[1]
        write_glossers(place, best)
        self.stages.keep(*plain, *(stage for stage, _ in rounds))
        return best

    def _network(
        self, glossers: Sequence[WordByWord], alignment: Alignment, device: torch.device
    ) -> Trained | None:
        words = len(alignment.source.words) + len(alignment.target.words)
        closing = _CLOSING_SECONDS + _CLOSING_SECONDS_PER_WORD * words
        closing += 2 * self._linked_words / (_WORDS_IN_A_SECOND * torch.get_num_threads())
        begun = any(self.folder.glob("checkpoints/step-*"))
        if not self.options.network:
            return None
        if not begun and self._left() < closing + _LEAST_NETWORK_SECONDS:
            log.warning("No time is left for a network; to train one, give more --minutes")
            return None
        # The checkpoints of a network that has begun count the earlier stages' time themselves.
        began = self.stages.began if begun else time.monotonic() - self.stages.seconds
        return train_network(
            self.texts,
            glossers,
            self.parallel,
            self.options,
            Team(device),
            self.folder,
            self.identity,
            began,
            closing,
        )

    @property
    def _linked_words(self) -> float:
        """Of each language, to be translated for the final dictionary."""
        return min(max(20_000 * (self.options.minutes or MINUTES), 100_000), 400_000)

    def _translated(self, engines: Sequence[Engine]) -> Text:
        quick = EngineOptions(beam=1, device=self.options.device, threads=self.options.threads)
        real, made = [], []
        for engine, text in zip(engines, self.texts, strict=True):
            totals = list(accumulate(sentence.count(" ") + 1 for sentence in text.sentences))
            real.append(text.sentences[: bisect(totals, self._linked_words)])
            made.append([best[0].text for best in engine.search(real[-1], 1, quick)])
        return Text(real[0] + made[1], made[0] + real[1])
