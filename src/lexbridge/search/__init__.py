"""Blocked top-k, CSLS and mutual pairs."""

from lexbridge.search.csls import NEIGHBOURHOOD, csls_both_ways, csls_top_k, hub_penalty, mutual_pairs
from lexbridge.search.nearest import Neighbours, pair_scores, top_k

__all__ = [
    "NEIGHBOURHOOD",
    "Neighbours",
    "csls_both_ways",
    "csls_top_k",
    "hub_penalty",
    "mutual_pairs",
    "pair_scores",
    "top_k",
]
