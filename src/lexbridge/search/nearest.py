"""The one top-k search: screen blocks in low precision, then settle the few contenders in float32."""

from __future__ import annotations

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from lexbridge import progress
from lexbridge.runtime import Hardware
from lexbridge.search.screen import Screen

_GROUP = 32  # keys that share one maximum
_SCREENING_PAYS, _FEWEST_QUERIES = 1 << 18, 64  # the smallest search that is worth rounding for
_WORTH_A_BAR = 1 << 32


class Neighbours(NamedTuple):
    """For each query, its best keys in falling order of score."""

    scores: Tensor  # (queries, k)
    indices: Tensor  # (queries, k)


def top_k(
    queries: Tensor, keys: Tensor, k: int, bias: Tensor | None = None, hardware: Hardware | None = None
) -> Neighbours:
    """The k largest of `queries @ keys.T + bias` in each row, as float32 gives them."""
    k = min(k, len(keys))
    found = Neighbours(
        queries.new_empty(len(queries), k), queries.new_empty(len(queries), k, dtype=torch.long)
    )
    if not found.scores.numel():
        return found
    area = len(queries) * len(keys)
    worth_screening = hardware is not None or (area >= _SCREENING_PAYS and len(queries) >= _FEWEST_QUERIES)
    hardware = hardware or Hardware.of(queries.device)
    height, width = hardware.block
    # A wide block sets a high floor at once. That pays when the keys are few or the neighbours many.
    stretch = max(-(-8 * k // width), 4 if len(keys) <= 8 * width or k > 16 else 1)
    height, width = max(1, height // stretch), width * stretch
    dtype = hardware.screening if worth_screening else torch.float32
    screen = Screen(queries, keys, bias, dtype, min(height, len(queries)) * min(width, len(keys)))
    with progress.task("Searching", len(queries), shown=area >= _WORTH_A_BAR) as advance:
        for start in range(0, len(queries), height):
            rows = slice(start, start + height)
            best = _screened(screen, rows, queries[rows], keys, k, bias, width)
            found.scores[rows], found.indices[rows] = best or _exhaustive(queries[rows], keys, k, bias, width)
            advance(len(queries[rows]))
    return found


def _screened(
    screen: Screen, rows: slice, queries: Tensor, keys: Tensor, k: int, bias: Tensor | None, width: int
) -> Neighbours | None:
    """The answer for one band of queries, or None where rough scores cannot tell the keys apart."""
    contenders = _contenders(screen, rows, len(keys), k, width)
    if contenders is None:
        return None
    row, column, rough = contenders
    exact = pair_scores(queries, row, keys, column)
    if bias is not None:
        exact += bias[column]
    if float((rough * screen.unit - exact).abs().max()) > screen.margin * screen.unit + 1e-5:
        return None  # regular data, whose rounding errors do not cancel
    order = exact.argsort(descending=True, stable=True)
    order = order[row[order].argsort(stable=True)]
    counts = torch.bincount(row, minlength=len(queries))
    chosen = order[(counts.cumsum(0) - counts)[:, None] + torch.arange(k, device=row.device)]
    return Neighbours(exact[chosen], column[chosen])


def _contenders(
    screen: Screen, rows: slice, key_count: int, k: int, width: int
) -> tuple[Tensor, Tensor, Tensor] | None:
    """Row, column and rough score of every key within the margin of its row's k-th best."""
    width = min(width, key_count)
    group = max(1, min(_GROUP, width // (3 * k)))
    lanes = -(-width // group)
    hits: list[tuple[Tensor, Tensor, Tensor]] = []
    held = 0
    for number, start in enumerate(range(0, key_count, width)):
        block = screen.scores(rows, slice(start, start + width))
        depth = -(-block.shape[1] // lanes)
        if short := depth * lanes - block.shape[1]:
            block = F.pad(block, (0, short), value=screen.lowest)
        groups = block.view(len(block), depth, lanes)  # a group is one lane: strided maxima vectorise
        maxima = groups.amax(1)
        # Lanes hold different keys, so the k-th best lane is a floor under the k-th best key.
        if number == 0:
            lane_best = maxima.clone()
        else:
            torch.maximum(lane_best, maxima, out=lane_best)
        if number & (number + 1) == 0 or start + width >= key_count:  # the floor rises ever more slowly
            kth = lane_best.amax(1) if k == 1 else lane_best.topk(k, sorted=False).values.amin(1)
            floor = kth - screen.margin
        row, lane = (maxima >= floor[:, None]).nonzero().unbind(1)
        members = groups[row, :, lane]
        hit, place = (members >= floor[row, None]).nonzero().unbind(1)
        hits.append((row[hit], start + place * lanes + lane[hit], members[hit, place]))
        held += len(hit)
        if held > len(block) * (32 * k + 512):
            return None
    row, column, rough = (torch.cat(part) for part in zip(*hits, strict=True))
    kept = (rough >= floor[row]).nonzero().squeeze(1)
    return row[kept], column[kept], rough[kept].float()


def pair_scores(left: Tensor, left_rows: Tensor, right: Tensor, right_rows: Tensor) -> Tensor:
    """The inner product of each pair of rows, in pieces that stay in cache."""
    step = 512 if left.is_cpu else 1 << 17
    pieces = zip(left_rows.split(step), right_rows.split(step), strict=True)
    return torch.cat([left.index_select(0, a).mul_(right.index_select(0, b)).sum(1) for a, b in pieces])


def _exhaustive(queries: Tensor, keys: Tensor, k: int, bias: Tensor | None, width: int) -> Neighbours:
    scores, indices = queries.new_empty(len(queries), 0), queries.new_empty(len(queries), 0, dtype=torch.long)
    for start in range(0, len(keys), width):
        block = queries @ keys[start : start + width].T
        if bias is not None:
            block += bias[start : start + width]
        best = block.topk(min(k, block.shape[1]))
        scores, order = torch.cat([scores, best.values], 1).topk(k)
        indices = torch.cat([indices, best.indices + start], 1).gather(1, order)
    return Neighbours(scores, indices)
