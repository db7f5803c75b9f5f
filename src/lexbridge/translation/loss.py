"""Cross-entropy with label smoothing, and its gradients, without ever holding all the logits."""

from __future__ import annotations

import torch
from torch import Tensor

_LOGITS_AT_ONCE = 1 << 20  # on a CPU they then stay in the cache


def cross_entropy(
    outputs: Tensor, table: Tensor, targets: Tensor, smoothing: float, gradients: bool = True
) -> tuple[Tensor, Tensor, Tensor]:
    """The summed loss, and its gradients for `outputs` and `table`. A target of -1 counts for nothing."""
    real = (targets >= 0)[:, None]
    outputs, targets = outputs * real, targets.clamp(min=0)
    by_output, by_table = torch.empty_like(outputs), torch.zeros_like(table, dtype=torch.float32)
    chances = torch.empty_like(targets, dtype=torch.float32)
    size = len(outputs) if outputs.is_cuda else 64 * max(2, _LOGITS_AT_ONCE // len(table) // 64)
    for rows in (slice(start, start + size) for start in range(0, len(outputs), size)):
        errors = (outputs[rows] @ table.T).softmax(1)
        cells = torch.arange(len(errors), device=errors.device), targets[rows]
        chances[rows] = right = errors[cells]
        if gradients:
            errors[cells] = right - (1 - smoothing)  # scatter_ would copy all of it to float32 and back
            torch.mm(errors, table, out=by_output[rows])
            by_table += errors.T @ outputs[rows]
    # The smoothed part of the target is the same for every token, so it needs no pass over the logits.
    mean_row, total = table.mean(0, dtype=torch.float32), outputs.sum(0, dtype=torch.float32)
    above_mean = (outputs * table.index_select(0, targets)).sum(dtype=torch.float32) - total @ mean_row
    loss = smoothing * above_mean - (chances.clamp(min=1e-30).log() * real[:, 0]).sum()
    by_output = by_output.sub_(mean_row.to(table.dtype), alpha=smoothing).mul_(real)
    return loss, by_output, by_table.sub_(total, alpha=smoothing / len(table))
