"""Text with inline markup, as one string in which short tags stand for the markup."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import count

from lexbridge.text.enclosing import has_word, refill

_STAND_IN = re.compile(r"</?g[0-9]+>|<x[0-9]+/>")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # by XML


class Code(Enum):
    OPEN = "<g{}>"
    CLOSE = "</g{}>"
    ALONE = "<x{}/>"


class Inline:
    """Runs of text with a code between each two. A translation gives new runs, and the codes stay put."""

    def __init__(self, runs: Sequence[str], codes: Sequence[Code]) -> None:
        partners = _partners(codes)
        first, last = 0, len(codes)
        # Markup around the whole text is not the translator's concern, and would hide it from the memory.
        while first < last:
            bare_start, bare_end = is_filler(runs[first]), is_filler(runs[last])
            if bare_start and bare_end and partners.get(first) == last - 1:
                first, last = first + 1, last - 1
            elif bare_start and codes[first] is not Code.ALONE and first not in partners:
                first += 1
            elif bare_end and codes[last - 1] is not Code.ALONE and last - 1 not in partners:
                last -= 1
            else:
                break
        self._before, self._after = runs[:first], runs[last + 1 :]

        numbers = _unused_numbers(runs)
        numbered: dict[int | None, int] = {}
        self._tags = []
        for place in range(first, last):
            partner = partners.get(place)
            numbered[place] = numbered[partner] if partner in numbered else next(numbers)
            self._tags.append((Code.ALONE if partner is None else codes[place]).value.format(numbered[place]))
        # Elements that hold only words, by the number of their run.
        self._held = {
            place - first: runs[place]
            for place in range(first + 1, last)
            if partners.get(place) == place - 1 and has_word(runs[place])
        }
        self.text = "".join(run + tag for run, tag in zip(runs[first:], [*self._tags, ""], strict=False))

    def fit(self, translation: str) -> list[str] | None:
        translation, ours = _FORBIDDEN.sub("", translation), set(self._tags)
        found = [match for match in _STAND_IN.finditer(translation) if match[0] in ours]
        if [match[0] for match in found] != self._tags:
            return None
        edges = [0, *(edge for match in found for edge in match.span()), len(translation)]
        runs = [translation[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        for place, source in self._held.items():
            refill(runs, place, source)
        return [*self._before, *runs, *self._after]


def is_filler(text: str) -> bool:
    """Whether `text` is only white space and the separators of a menu."""
    return not text.strip(" \t\r\n|·•›")


def _partners(codes: Sequence[Code]) -> dict[int, int]:
    partners, opened = {}, []
    for place, code in enumerate(codes):
        if code is Code.OPEN:
            opened.append(place)
        elif code is Code.CLOSE and opened:
            start = opened.pop()
            partners.update({start: place, place: start})
    return partners


def _unused_numbers(runs: Sequence[str]) -> Iterator[int]:
    """Numbers for stand-ins that no look-alike in the text has."""
    taken = {tag.strip("</>gx") for run in runs for tag in _STAND_IN.findall(run)}
    return (number for number in count(1) if str(number) not in taken)
