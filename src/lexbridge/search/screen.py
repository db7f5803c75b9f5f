"""Inner products in low precision, with a bound on how far they stray from float32."""

from __future__ import annotations

import math

import torch
from torch import Tensor

# Rounding errors add up like independent noise; two scores that are this many of its deviations apart
# are in the wrong order less than once in 10^9 times.
_DEVIATIONS = 6.0
_ROWS = 2048


def _largest(matrix: Tensor) -> tuple[float, float]:
    """The largest absolute entry and the largest row length."""
    low, high = torch.aminmax(matrix)
    return max(-float(low), float(high), 1e-12), float(torch.linalg.vector_norm(matrix, dim=1).max())


def _rounded(matrix: Tensor, dtype: torch.dtype, scale: float) -> Tensor:
    if dtype == torch.float32:
        return matrix
    # The kernels are up to twice as fast on a whole number of registers.
    rows, dim = matrix.shape
    rounded = matrix.new_zeros(rows, -(-dim // 32) * 32, dtype=dtype)
    for start in range(0, rows, _ROWS):
        part = matrix[start : start + _ROWS]
        rounded[start : start + _ROWS, :dim] = (part * scale).round_() if dtype == torch.int8 else part
    return rounded


class Screen:
    """Scores `queries @ keys.T + bias` roughly, in multiples of `unit`.

    A key whose rough score is more than `margin` below another's is below it in float32 too.
    """

    def __init__(self, queries: Tensor, keys: Tensor, bias: Tensor | None, dtype: torch.dtype, area: int):
        (query_peak, query_length), (key_peak, key_length) = _largest(queries), _largest(keys)
        bias_peak = 0.0 if bias is None else float(bias.abs().max())
        query_scale = key_scale = 1.0
        if dtype == torch.int8 and bias_peak * 127**2 / (query_peak * key_peak) > 2**29:
            dtype = torch.float32  # the bias would overflow the integer scores
        if dtype == torch.int8:
            query_scale, key_scale = 127 / query_peak, 127 / key_peak
            deviation = math.hypot(query_length * query_scale, key_length * key_scale) / math.sqrt(12)
            self.margin: float = math.ceil(_DEVIATIONS * math.sqrt(2) * deviation) + 1
            self.lowest: float = -(2**30)
        else:
            # The rounding of the result dominates that of the factors.
            self.margin = 2 * torch.finfo(dtype).eps * (query_length * key_length + bias_peak)
            self.lowest = -math.inf
        self.unit = 1 / (query_scale * key_scale)
        self._queries, self._keys = _rounded(queries, dtype, query_scale), _rounded(keys, dtype, key_scale)
        self._buffer = queries.new_empty(area, dtype=torch.int32 if dtype == torch.int8 else dtype)
        self._bias = None if bias is None else (bias / self.unit).to(self._buffer.dtype)

    def scores(self, rows: slice, columns: slice) -> Tensor:
        """One block, valid until the next call."""
        queries, keys = self._queries[rows], self._keys[columns]
        block = self._buffer[: len(queries) * len(keys)].view(len(queries), len(keys))
        product = torch._int_mm if queries.dtype == torch.int8 else torch.mm
        product(queries, keys.T, out=block)
        return block if self._bias is None else block.add_(self._bias[columns])
