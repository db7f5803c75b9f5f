"""A network with its optimisers: the loss of a batch, and its gradients."""

from __future__ import annotations

import copy
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from lexbridge import runtime
from lexbridge.options.translation import TranslatorOptions
from lexbridge.training.muon import Muon
from lexbridge.training.team import Team
from lexbridge.translation import networks
from lexbridge.translation.batches import Batch
from lexbridge.translation.loss import cross_entropy
from lexbridge.translation.model import Model
from lexbridge.translation.networks.base import Grid, Network
from lexbridge.translation.networks.dropout import NO_DROPOUT, Dropout, mask_pool
from lexbridge.translation.settings import Settings

_MOST_PARTS = 4
_TABLE_RATE, _MOMENTUM, _LONGEST_GRADIENT = 2.0, 0.9, 5.0


class Learner:
    def __init__(
        self,
        model: Model,
        settings: Settings,
        options: TranslatorOptions,
        team: Team,
        frozen_source: bool = False,
    ) -> None:
        self._ways, self._options, self._team = model.ways, options, team
        self._precision = runtime.Hardware.of(team.device).rough
        self.network = networks.restored(model, options.seed).to(team.device)
        self._names = [
            name
            for name, _ in self.network.named_parameters()
            if not (frozen_source and name == "source_table")
        ]
        self._weights = [self.network.get_parameter(name) for name in self._names]
        # Products run on a copy in the fastest precision; updates add up in float32.
        self._copy = (
            copy.deepcopy(self.network).to(self._precision) if self.network.low_precision else self.network
        )
        self._copied = [self._copy.get_parameter(name) for name in self._names]
        self._pool = mask_pool(settings.dropout, runtime.generator(options.seed, 3), self._copied[0])
        self._writable = [torch.tensor(way.target.writable, device=team.device) for way in self._ways]
        self._columns = [
            torch.full_like(self.network.output_table[:, 0], -1, dtype=torch.long) for _ in self._ways
        ]
        for columns, rows in zip(self._columns, self._writable, strict=True):
            columns[rows] = torch.arange(len(rows), device=team.device)
        self.optimizers = self._optimizers(settings)
        if not self.network.low_precision:
            self.optimizers[0].register_step_pre_hook(self._clip)

    def _clip(self, *_: object) -> None:
        """Recurrent gradients can explode. They are cut at the update, once a team has added them up."""
        torch.nn.utils.clip_grad_norm_(self._weights, _LONGEST_GRADIENT)

    def _optimizers(self, settings: Settings) -> list[Optimizer]:
        rate, decay, kind = settings.learning_rate, settings.weight_decay, self._options.optimizer
        if kind == "rmsprop":
            return [torch.optim.RMSprop(self._weights, rate, alpha=0.9, weight_decay=decay)]
        named = list(zip(self._names, self._weights, strict=True))
        tables = [weight for name, weight in named if name.endswith("_table")]
        matrices = [weight for name, weight in named if weight.dim() == 2 and not name.endswith("_table")]
        groups: list[dict[str, Any]] = [
            {"params": tables, "lr": rate * _TABLE_RATE, "weight_decay": decay},
            {"params": [weight for weight in self._weights if weight.dim() == 1], "weight_decay": 0.0},
            *([{"params": matrices}] if kind == "adam" else []),
        ]
        adam = torch.optim.AdamW(groups, rate, (0.9, 0.99), weight_decay=decay, fused=True)
        return [adam] if kind == "adam" else [adam, Muon(matrices, rate, _MOMENTUM, decay, self._precision)]

    def current(self) -> Network:
        """The network in the precision that it computes in."""
        if self._copy is not self.network:
            for copied, weight in zip(self._copied, self._weights, strict=True):
                copied.copy_(weight)
        return self._copy

    def _parts(self, batch: Batch) -> list[Batch]:
        """This process's rows, dealt out to the cores. That keeps them busier than sharing each product."""
        rows = batch.rows[self._team.rank :: self._team.size]
        parts = min(torch.get_num_threads(), _MOST_PARTS) if self._team.device.type == "cpu" else 1
        return [batch._replace(rows=part) for part in np.array_split(rows, parts) if len(part)]

    def backward(self, batch: Batch, step: int) -> Tensor:
        self.current()
        jobs = [
            partial(
                self._pass, part, Dropout(self._pool, (self._options.seed, step, self._team.rank, number))
            )
            for number, part in enumerate(self._parts(batch))
        ]
        done, scale = runtime.side_by_side(jobs), 1 / batch.target_tokens
        for number, weight in enumerate(self._weights):
            weight.grad = done[0][1][number].float() if done else torch.zeros_like(weight)
            for _, gradients in done[1:]:
                weight.grad += gradients[number]
            weight.grad *= scale
        return sum((loss for loss, _ in done), self._weights[0].new_zeros(())) * scale

    def summed_loss(self, batches: list[Batch]) -> float:
        self.current()
        return float(
            sum(loss for loss, _ in runtime.side_by_side([partial(self._pass, b, None) for b in batches]))
        )

    def _pass(self, batch: Batch, drop: Dropout | None) -> tuple[Tensor, list[Tensor]]:
        way, learns = batch.pairs.way, drop is not None
        grids = runtime.tensor(batch.grids(self._ways[way].start), self._team.device)
        source, target = grids[:3, :, : batch.widths[0]], grids[3:, :, : batch.widths[1]]
        with torch.set_grad_enabled(learns):
            outputs = self._copy(Grid(*source), Grid(*target[:3]), drop or NO_DROPOUT).flatten(0, 1)
        rows = self._writable[way]
        loss, by_output, by_table = cross_entropy(
            outputs.to(self._precision),
            self._copy.output_table.index_select(0, rows).to(self._precision),
            self._columns[way][target[3].flatten()],
            self._options.label_smoothing,
            learns,
        )
        if not learns:
            return loss, []
        gradients = list(torch.autograd.grad(outputs, self._copied, by_output.to(outputs.dtype)))
        place = self._names.index("target_table")
        gradients[place] = gradients[place].float().index_add_(0, rows, by_table)
        return loss, gradients
