"""From trained tables to vectors that align well."""

from __future__ import annotations

from collections import defaultdict

import torch
import torch.nn.functional as F
from torch import Tensor

_PREFIXES, _SUFFIXES = (4, 5, 6, 7), (2, 3, 4)  # lengths in characters
_AFFIX_WEIGHT, _SHARPENING = 1 / 3, 0.2


def _families(words: list[str]) -> list[list[int]]:
    """The groups of two or more words that begin or end alike."""
    groups: defaultdict[tuple[bool, str], list[int]] = defaultdict(list)
    for row, word in enumerate(words):
        for length in _PREFIXES:
            if length <= len(word):
                groups[True, word[:length]].append(row)
        for length in _SUFFIXES:
            if length <= len(word):
                groups[False, word[-length:]].append(row)
    return [rows for rows in groups.values() if len(rows) > 1]


def from_relatives(words: list[str], x: Tensor) -> Tensor:
    """For each word, the sum over its prefixes and suffixes of the mean of the other words that have them."""
    families = _families(words)
    if not families:
        return torch.zeros_like(x)
    sizes = torch.tensor([len(rows) for rows in families], device=x.device)
    members = torch.tensor([row for rows in families for row in rows], device=x.device)
    shares = 1 / (sizes + 1)  # as if two more relatives were at zero, so that a small family says less
    means = F.embedding_bag(members, x, sizes.cumsum(0) - sizes, mode="sum") * shares[:, None]
    family_of = torch.repeat_interleave(sizes)[members.argsort(stable=True)]
    counts = torch.bincount(members, minlength=len(x))
    tables = (
        F.embedding_bag(family_of, table, counts.cumsum(0) - counts, mode="sum")
        for table in (means, shares[:, None])
    )
    totals, own_share = tables
    return totals - own_share * x


def _standardised(x: Tensor) -> Tensor:
    x = F.normalize(x)
    return F.normalize(x - x.mean(0))


def finished(words: list[str], inputs: Tensor, contexts: Tensor) -> Tensor:
    """Add the two tables, lean on related words, and favour strong directions. Each averages out noise."""
    summed = inputs + contexts
    x = _standardised(summed)
    x = _standardised(x + _AFFIX_WEIGHT * from_relatives(words, x))
    variances, axes = torch.linalg.eigh((x.T @ x).double())
    sharpened = x @ ((axes * variances.clamp_min(0) ** (_SHARPENING / 2)) @ axes.T).float()
    # Lengths are kept, as they show which words are frequent.
    return F.normalize(sharpened) * summed.square().sum(1, keepdim=True).sqrt()
