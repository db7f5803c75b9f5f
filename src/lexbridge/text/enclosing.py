"""Markup that encloses words must still do so in a translation, or a link could not be seen or clicked."""

from __future__ import annotations

import re

from lexbridge.text.placeholders import blanked


def has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def refill(runs: list[str], place: int, source: str) -> None:
    """If the run at `place` has no word, give it the nearest from the runs beside it, or else `source`."""
    before, inside, after = runs[place - 1 : place + 2]
    if has_word(inside):
        return
    text = (before.rstrip(" ") if (inside + after).startswith(" ") else before) + inside + after
    if words := [word.span() for word in re.finditer(r"[^\s.,;:!?]+", blanked(text)) if has_word(word[0])]:
        start, end = next((word for word in words if word[1] > len(before)), words[-1])
        runs[place - 1 : place + 2] = text[:start], text[start:end], text[end:]
    else:
        runs[place : place + 2] = source, inside + after
