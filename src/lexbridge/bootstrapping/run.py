"""The stages in their order, each made or taken from an earlier run, within the time allowed."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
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
from lexbridge.options.bootstrap import BootstrapOptions
from lexbridge.options.translation import EngineOptions
from lexbridge.progress import log
from lexbridge.training.team import Team
from lexbridge.translation import material
from lexbridge.translation.engine import Engine
from lexbridge.translation.material import Text
from lexbridge.translation.neural import NeuralEngine
from lexbridge.vectors import Vectors

_ALIGNED, _FIRST_GLOSS, _NETWORK = "alignment", "language model chooses", "back-translation"
_ROUNDS_END_BY = 0.7  # of the time
_LEAST_NETWORK_SECONDS = 45
_CLOSING_SECONDS, _CLOSING_SECONDS_PER_WORD = 9.0, 2e-4  # the last round, judging, and the final dictionary
_LINKED = 20_000  # sentences of each language that a word-by-word result's dictionary learns from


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
            kept = max((stage for stage in self.stages.done if stage.get("tables")), key=merit)
            trained = self._network(glossers, alignment, device)
            if trained:
                engines = [NeuralEngine(trained.model, way) for way in trained.model.ways]
                self.record |= trained.record
                last = self._judged(_NETWORK, engines, glossers)
                self.record["history"]["stages"] = [last]
                kept = max(last, kept, key=merit)
            model = trained.model if trained and kept["name"] == _NETWORK else None
            made = trained.made if trained and model and trained.made.sources else self._glossed(glossers)
            alignment = retrofitted(alignment, material.lexicons(made), device)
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
        alignment = first_stages.aligned(vectors, self.texts, self.dictionary, self.parallel, self.options)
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
            first_stages.word_by_word(alignment, self.texts, self.parallel, self.options)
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
        closing = _CLOSING_SECONDS + _CLOSING_SECONDS_PER_WORD * (
            len(alignment.source.words) + len(alignment.target.words)
        )
        if not self.options.network:
            return None
        if self._left() < closing + _LEAST_NETWORK_SECONDS:
            log.warning("No time is left for a network; run the same command with more --minutes to go on")
            return None
        # The checkpoints of a network that has begun count the earlier stages' time themselves.
        begun = any(self.folder.glob("checkpoints/step-*"))
        began = self.stages.began if begun else time.monotonic() - self.stages.seconds
        return train_network(
            self.texts,
            glossers,
            self.parallel,
            self.options,
            Team(device),
            self.folder,
            dict(self.identity),
            began,
            closing,
        )

    def _glossed(self, glossers: Sequence[WordByWord]) -> Text:
        quick = EngineOptions(beam=2, threads=self.options.threads)
        real = [text.sentences[:_LINKED] for text in self.texts]
        made = [
            [best[0].text for best in g.search(own, 1, quick)] for g, own in zip(glossers, real, strict=True)
        ]
        return Text(real[0] + made[1], made[0] + real[1])
