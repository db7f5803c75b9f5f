"""The translator as a task for the training loop."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lexbridge import runtime
from lexbridge.options.translation import TranslatorOptions
from lexbridge.progress import log
from lexbridge.text.ragged import Ragged
from lexbridge.training.task import Figures, Task, warm_then_linear
from lexbridge.translation.batches import Pairs
from lexbridge.translation.feed import Feed
from lexbridge.translation.learner import Learner
from lexbridge.translation.model import Model, Way
from lexbridge.translation.scores import bleu
from lexbridge.translation.torch_search import search

_WARM_UP = 100
_TRANSLATED, _TOKENS_AT_ONCE, _TOKENS_ON_A_GPU = 500, 4096, 32_768


class Translating(Task):
    """Validation is on `valid` if there is any, in the forward direction for BLEU and all for the loss."""

    def __init__(
        self, model: Model, learner: Learner, feed: Feed, valid: Sequence[Pairs], options: TranslatorOptions
    ) -> None:
        self._model, self._learner, self._feed, self._options = model, learner, feed, options
        self.model, self.optimizers = learner.network, learner.optimizers
        self._valid = [pairs for pairs in valid if len(pairs.sources)]
        self._batches = feed.batches(self._valid, np.random.default_rng(0), 1024)
        self.criterion = "valid_loss" if self._valid else None
        self.fine_tunes = False
        self.references: list[str] = []

    def backward(self, step: int, factor: float) -> Tensor:
        return self._learner.backward(next(self._feed), step)

    def schedule(self, step: int, spent: float) -> float:
        if self._options.schedule == "constant":
            return 1.0
        return warm_then_linear(step, spent, min(_WARM_UP, (self._options.steps or 10**9) // 10 + 1))

    def validate(self, step: int) -> Figures:
        if not self._valid:
            return {}
        tokens = sum(  # one that training never saw cannot be scored
            len(pairs.targets)
            + int(np.isin(pairs.targets.values, self._model.ways[pairs.way].target.writable).sum())
            for pairs in self._valid
        )
        figures = {"valid_loss": self._learner.summed_loss(self._batches) / tokens}
        if step or self.fine_tunes:  # fresh weights would only babble, and for as long as they may
            way, pairs = self._model.ways[0], self._valid[0]
            sources = pairs.sources.take(np.arange(min(_TRANSLATED, len(pairs.sources))))
            outputs = way.target.vocabulary.decode(self.greedy(way, sources).tolist())
            references = self.references[: len(outputs)]
            figures["bleu"] = bleu(outputs, references, way.target.language, self._model.lowercase)
            shown = step % len(outputs)
            log.info("  %s", way.source.vocabulary.decode(sources.take(np.array([shown])).tolist())[0])
            log.info("  → %s", outputs[shown])
        return figures

    def greedy(self, way: Way, sources: Ragged) -> Ragged:
        network, order = self._learner.current(), np.argsort(sources.lengths, kind="stable")
        on_cpu, tokens = network.output_table.is_cpu, len(sources.values)
        groups = (
            max(torch.get_num_threads(), tokens // _TOKENS_AT_ONCE)
            if on_cpu
            else 1 + tokens // _TOKENS_ON_A_GPU
        )
        parts = [sources.take(rows).tolist() for rows in np.array_split(order, groups) if len(rows)]
        found = runtime.side_by_side([partial(search, network, way, part, 1) for part in parts], on_cpu)
        return Ragged.of([best[0][1] for part in found for best in part]).take(np.argsort(order))

    @property
    def epochs(self) -> float:
        return self._feed.epochs

    def position(self) -> Any:
        return self._feed.position()

    def seek(self, position: Any) -> None:
        self._feed.seek(position)
