"""The language model as a task for the training loop."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from lexbridge import runtime
from lexbridge.language_model.model import LanguageModel
from lexbridge.language_model.ranking import log_rank
from lexbridge.language_model.windows import Stream
from lexbridge.text.encoded import Ids
from lexbridge.training.task import Figures, Task, warm_then_linear
from lexbridge.training.team import Team

_WARM_UP = 50


class NextWords(Task):
    criterion = "log_rank"

    def __init__(
        self,
        learner: LanguageModel,
        stream: Stream,
        valid: Ids,
        test: Ids | None,
        team: Team,
        details: Path | None,
    ) -> None:
        self._learner, self._stream, self._team = learner, stream, team
        self._valid, self._test, self._details = valid, test, details
        options = self._options = learner.options
        self.model = self._network = learner.network.to(team.device)
        weights = list(self.model.parameters())
        groups = [
            {
                "params": [weight for weight in weights if weight.dim() > 1],
                "weight_decay": options.weight_decay,
            },
            {"params": [weight for weight in weights if weight.dim() == 1], "weight_decay": 0.0},
        ]
        groups = groups if options.weight_decay else [{"params": weights, "weight_decay": 0.0}]
        rate, momentum = options.learning_rate, options.momentum
        self.optimizers = [
            torch.optim.SGD(groups, rate, momentum, nesterov=momentum > 0, fused=True)
            if options.optimizer == "sgd"
            else torch.optim.AdamW(groups, rate, (momentum, 0.99), fused=True)
        ]

    def backward(self, step: int, factor: float) -> Tensor:
        windows, admitted = next(self._stream)
        rivals = self._network.rivals(len(windows), admitted, runtime.generator(self._options.seed, 1, step))
        # Processes share out one batch, so that together they make the update that one would.
        share = slice(self._team.rank, None, self._team.size)
        rivals = rivals[share] if self._options.network == "hinge" else rivals
        own = runtime.tensor(windows[share], self._team.device).long()
        return self._network.backward(own, rivals.to(own.device), admitted, 1 / self._stream.batch_size)

    def schedule(self, step: int, spent: float) -> float:
        inverse = self._options.schedule == "inverse"
        return 1 / (1 + 1e-6 * step) if inverse else warm_then_linear(step, spent, _WARM_UP)

    def validate(self, step: int) -> Figures:
        learner, stream = self._learner, self._stream
        if self._details and step == 0:
            for earlier in self._details.glob("step-??????????.tsv"):
                earlier.unlink()
        file = self._details / f"step-{step:010d}.tsv" if self._details else None
        known = self._network, self._valid, learner.words, learner.counts
        valid = log_rank(*known, details=file if self._test is None else None)
        figures = {"log_rank": valid.log_rank, "frequency_log_rank": valid.frequency_log_rank}
        if self._test is not None:  # only watched: it never chooses the best model
            figures["test_log_rank"] = log_rank(self._network, self._test, *known[2:], details=file).log_rank
        return figures | {"competence": stream.admitted / len(learner.words), "windows": stream.seen}

    @property
    def epochs(self) -> float:
        return self._stream.seen / self._stream.windows_in_a_pass

    def position(self) -> Any:
        return self._stream.position()

    def seek(self, position: Any) -> None:
        self._stream.seek(position)
