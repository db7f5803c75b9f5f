"""One network learns both directions from its own translations of real sentences (Lample et al. 2018)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from lexbridge.bootstrapping.noise import noisy
from lexbridge.options.translation import EngineOptions, TranslatorOptions
from lexbridge.progress import log
from lexbridge.text.ragged import Ragged
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.training.task import Figures
from lexbridge.translation.batches import Pairs
from lexbridge.translation.engine import Engine
from lexbridge.translation.feed import Feed
from lexbridge.translation.learner import Learner
from lexbridge.translation.material import encode
from lexbridge.translation.model import Model, Way
from lexbridge.translation.scores import bleu
from lexbridge.translation.settings import Settings
from lexbridge.translation.task import Translating

_SENTENCES_IN_A_ROUND = 3000  # of each language
_EARLY_SHARE, _MOST_EARLY_ROUNDS = 0.3, 24
# Glosses are clumsy but leave nothing out, which keeps the network from drifting into fluent invention.
_GLOSSED_AT_FIRST, _GLOSSED_AT_LAST = 0.35, 0.08
_EARLY_NOISE, _LATER_NOISE = (0.03, 4.0), (0.0, 3.5)
_PARALLEL_SHARE = 0.15


class BackTranslation(Feed):
    """The first rounds are translated word by word, and later ones mostly by the network as it then is."""

    def __init__(
        self,
        model: Model,
        texts: Sequence[list[str]],
        glossers: Sequence[Engine],
        parallel: Pairs | None,
        settings: Settings,
        options: TranslatorOptions,
    ) -> None:
        super().__init__(model, settings, options)
        self._model, self._texts, self._glossers, self._parallel = model, texts, glossers, parallel
        self._vocabulary = model.sides[0].vocabulary
        self._continues = np.array([piece[0].isalnum() for piece in self._vocabulary.pieces])
        self.translate: Callable[[Way, Ragged], Ragged]
        self.spent = 0.0

    def encoded(self, sentences: Sequence[str]) -> Ragged:
        return encode(self._vocabulary, list(map(Tokenizer(self._model.lowercase).plain, sentences)))

    def material(self, rng: np.random.Generator) -> Sequence[Pairs]:
        early = self.spent < _EARLY_SHARE and self.round < _MOST_EARLY_ROUNDS
        material = []
        for side, text in enumerate(self._texts):
            size = min(_SENTENCES_IN_A_ROUND, len(text))
            sentences = [text[(self.round * size + number) % len(text)] for number in range(size)]
            real = self.encoded(sentences)
            cut = (
                size
                if early
                else round(size * float(np.interp(self.spent, (0, 1), (_GLOSSED_AT_FIRST, _GLOSSED_AT_LAST))))
            )
            glossed = self._glossers[side].search(sentences[:cut], 1, EngineOptions(beam=2, device="cpu"))
            made = self.encoded([best[0].text for best in glossed])
            if cut < size:
                translated = self.translate(self._model.ways[side], real.take(np.arange(cut, size)))
                made = Ragged.joined([made, translated])
            pairs = Pairs(
                noisy(made, self._continues, *(_EARLY_NOISE if early else _LATER_NOISE), rng), real, 1 - side
            )
            material.append(self._with_parallel(pairs, rng))
        return material

    def _with_parallel(self, pairs: Pairs, rng: np.random.Generator) -> Pairs:
        if self._parallel is None:
            return pairs
        known = len(self._parallel.sources)
        share = max(_PARALLEL_SHARE, min(1.0, 4 * known / len(self._texts[0])))
        true = self._parallel.take(rng.permutation(known)[: round(share * len(pairs.sources))])
        true = true.swapped() if pairs.way else true
        sources, targets = (Ragged.joined(both) for both in zip(pairs[:2], true[:2], strict=True))
        return Pairs(sources, targets, pairs.way)

    @property
    def epochs(self) -> float:
        return self.seen / sum(map(len, self._texts))


class RoundTrips(Translating):
    """Validation needs no reference: held-out sentences are translated there and back."""

    def __init__(
        self,
        model: Model,
        learner: Learner,
        feed: BackTranslation,
        held: Sequence[list[str]],
        options: TranslatorOptions,
    ) -> None:
        super().__init__(model, learner, feed, [], options)
        self._rounds, self._held, feed.translate = feed, held, self.greedy

    def schedule(self, step: int, spent: float) -> float:
        self._rounds.spent = spent
        return super().schedule(step, spent)

    def validate(self, step: int) -> Figures:
        if not step:
            return {}
        scores, ways = [], self._model.ways
        for there, back, sentences in zip(ways, reversed(ways), self._held, strict=True):
            made = self.greedy(there, self._rounds.encoded(sentences))
            decode, shown = there.source.vocabulary.decode, step % len(sentences)
            scores.append(
                bleu(decode(self.greedy(back, made).tolist()), sentences, there.source.language, True)
            )
            log.info("  %s", sentences[shown])
            log.info("  → %s", decode(made.tolist())[shown])
        return {"round_trip_bleu": sum(scores) / 2}
