"""Cut a long text, so that other requests get their turn between its pieces."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import pairwise

from lexbridge.text.placeholders import find_placeholders

LONGEST = 4000

# In order of preference: a line's end, a likely sentence's end, any space.
_BREAKS = [
    re.compile(r"\n\s*"),
    re.compile(r"(?<=[^\W\d]{4}[.!?؟।])\s+|(?<=[。！？])(?![。！？」』”）])\s*"),
    re.compile(r"\s+"),
]


def cut(text: str) -> tuple[list[str], list[str]]:
    """The pieces, and the white space that follows each."""
    pieces, gaps, start = [], [], 0
    while len(text) - start > LONGEST:
        end, after = _last_break(text[start : start + 2 * LONGEST])
        pieces.append(text[start : start + end])
        gaps.append(text[start + end : start + after])
        start += after
    return [*pieces, text[start:]], [*gaps, ""]


def joined(pieces: list[list[str]], gaps: list[str]) -> list[str]:
    """A text's n-th translation is made of each piece's n-th, or its last."""
    found = []
    for rank in range(max(map(len, pieces))):
        texts = [ranked[min(rank, len(ranked) - 1)] for ranked in pieces]
        parts: list[str] = []
        for (text, following), gap in zip(pairwise([*texts, ""]), gaps, strict=True):
            # Chinese has no space between sentences, and its translation may need one.
            parts += text, gap or " " * (text.endswith((".", "!", "?")) and following[:1].isalpha())
        found.append("".join(parts))
    return found


def _last_break(window: str) -> tuple[int, int]:
    """The window reaches past the limit, to show any tag or address that lies across it."""
    kept = find_placeholders(window)
    starts = [span.start for span in kept]

    def free(place: int) -> int:
        before = bisect_left(starts, place)
        return max(place, kept[before - 1].end) if before else place

    for pattern in _BREAKS:
        for match in reversed(list(pattern.finditer(window, 1, LONGEST))):
            if free(match.start()) == match.start():
                return match.span()
    return free(LONGEST), free(LONGEST)
