"""A sentence as the model reads it, with slots for its hidden spans, and the way back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from lexbridge.text.enclosing import has_word, refill
from lexbridge.text.segmentation import UNSPACED
from lexbridge.translation.glossary import occurrences
from lexbridge.translation.spans import NUMBER, Parts, Span, placeholders, split_at
from lexbridge.translation.tokens import SLOTS

_SLOT = re.compile(f"([{SLOTS}])")
_SPACED_LETTER = regex.compile(rf"[^\W{UNSPACED}]")
_ENDS_IN_A_NUMBER, _BEGINS_A_NUMBER = re.compile(r"\d[.,:]?$"), re.compile(r"[.,:]?\d")
_FIRST, _LAST = regex.compile(r"\w+|\S"), regex.compile(r"(?r)\w+|\S")
_OPENED = regex.compile(r"""(?:[(\[„¿¡]|(?:^|[\s(])["'“‘]|\b\w\w?['’])$""")  # or elided, as in l'
_PAIRING = frozenset("`{}<>*|")
_BREAK = regex.compile(rf"^|\s|(?=\p{{P}}*$)|(?<=[{UNSPACED}])(?!\p{{M}})")


def with_slots(gaps: Sequence[str], slots: Sequence[str]) -> str:
    """Each slot stands as a word of its own, so that the words beside it are split as usual."""
    rest = (f" {slot}{' ' * gap[:1].isalnum()}{gap}" for slot, gap in zip(slots, gaps[1:], strict=True))
    return " ".join((gaps[0] + "".join(rest)).split())


class Sentence(NamedTuple):
    gaps: tuple[str, ...]  # the text before, between and after the hidden spans
    hidden: tuple[Span, ...]
    parts: Parts

    @classmethod
    def of(cls, parts: Parts) -> Sentence:
        gaps: list[str] = [""]
        hidden: list[Span] = []
        for part in parts:
            if isinstance(part, str) or not part.hidden:
                gaps[-1] += part if isinstance(part, str) else part.source
            elif hidden and not gaps[-1].strip() and part.is_copied and hidden[-1].is_copied:
                joined = hidden[-1].source + gaps[-1] + part.source
                hidden[-1], gaps[-1] = Span.kept(joined, ordered=hidden[-1].ordered or part.ordered), ""
            else:
                hidden.append(part)
                gaps.append("")
        return cls(tuple(gaps), tuple(hidden), parts)

    @property
    def masked(self) -> str:
        """Spans beyond the last slot are left out here, and put back by their place."""
        return with_slots(self.gaps, [SLOTS[n : n + 1] for n in range(len(self.hidden))])

    @property
    def wanted(self) -> list[Span]:
        return [part for part in self.parts if isinstance(part, Span) and not part.hidden]

    def hiding(self, spans: Collection[Span]) -> Sentence:
        return Sentence.of(
            [p._replace(hidden=True) if isinstance(p, Span) and p in spans else p for p in self.parts]
        )

    def unmet(self, output: str) -> set[Span]:
        """The numbers and terms that the model was shown, and did not get right."""
        wanted, unmet = self.wanted, set()
        given, made = Counter(NUMBER.findall(self.masked)), Counter(NUMBER.findall(output))
        for span in set(wanted):
            if span.is_copied and (number := NUMBER.match(span.source)):  # 3e may become 3rd
                met = made[number[0]] == given[number[0]]
            else:
                times = sum(other.renderings == span.renderings for other in wanted)
                found = len(occurrences(span.renderings, output))
                met = found == times if span.is_copied else found >= times
            if not met:
                unmet.add(span)
        return unmet

    def has_its_slots(self, output: str) -> bool:
        return sorted(_SLOT.findall(output)) == list(SLOTS[: len(self.hidden)])

    def restored(self, output: str) -> str:
        """The model's output with every hidden span in it once, and the ordered ones in order."""
        output = self._without_inventions(output)
        for span in self.wanted:
            for start, end, rendering in reversed(occurrences(span.renderings, output)):
                first = not start and output[0].isupper()
                output = output[:start] + (capitalised(rendering) if first else rendering) + output[end:]
        if not self.hidden and not _SLOT.search(output):
            return output
        text, places = self._placed(output)
        ordered = iter(number for number, span in enumerate(self.hidden) if span.ordered)
        numbers = [next(ordered) if self.hidden[number].ordered else number for _, number in places]
        cuts = [0, *(place for place, _ in places), len(text)]
        runs = [text[a:b] for a, b in pairwise(cuts)]
        for place, (opening, closing) in enumerate(pairwise(numbers), 1):
            if closing == opening + 1 and self._encloses(opening):
                refill(runs, place, self.gaps[closing])
        return self._joined(runs, numbers)

    def _encloses(self, number: int) -> bool:
        """Whether this span and the next are marks that cling to the words between them, as in *this*."""
        words = self.gaps[number + 1]
        marks = all(span.is_markup and span.ordered for span in self.hidden[number : number + 2])
        return marks and words == words.strip() and has_word(words)

    def _without_inventions(self, output: str) -> str:
        """The model was shown no placeholder and no hidden number, so any that it writes is one too many."""
        if placeholders(output):
            parts = split_at([output], placeholders)
            output = " ".join(" ".join(part for part in parts if isinstance(part, str)).split())
        if strays := _PAIRING.intersection(output).difference(self.masked):  # one could pair with a span's
            output = " ".join("".join(character for character in output if character not in strays).split())
        if self.hidden:
            shown = set(
                NUMBER.findall(" ".join([self.masked, *(t for s in self.wanted for t in s.renderings)]))
            )
            numbers = {number for span in self.hidden for number in NUMBER.findall(span.source)} - shown
            output = NUMBER.sub(lambda number: "" if number[0] in numbers else number[0], output)
        return output

    def _placed(self, output: str) -> tuple[str, list[tuple[int, int]]]:
        """The text without slots, and each span's place in it. A lost span goes about where it was."""
        text, *rest = _SLOT.split(output)
        places: dict[int, int] = {}
        for slot, after in zip(rest[::2], rest[1::2], strict=True):
            if SLOTS.index(slot) < len(self.hidden):
                places.setdefault(SLOTS.index(slot), len(text))
            text += after
        breaks = [found.start() for found in _BREAK.finditer(text)]
        scale, before = len(text) / max(1, sum(map(len, self.gaps))), 0
        for number, gap in enumerate(self.gaps[:-1]):
            before += len(gap)
            if number not in places:
                places[number] = min((abs(place - before * scale), place) for place in breaks)[1]
        return text, sorted((place, number) for number, place in places.items())

    def _joined(self, texts: list[str], numbers: list[int]) -> str:
        """A span is written against its neighbour where it was so in the source."""
        joined, glued = "", True
        for text, number in zip(texts, [*numbers, None], strict=True):
            if words := " ".join(text.split()):
                joined += (
                    " " * (_fuse(joined, words) or (not glued and (text[0].isspace() or text[0].isalnum())))
                    + words
                )
                glued = False
            if number is None:
                break
            span, following = self.hidden[number], texts[numbers.index(number) + 1].lstrip()
            rendering = span.renderings[0]
            if not joined and not span.is_copied and (self.gaps[0] + self.hidden[0].source)[0].isupper():
                rendering = capitalised(rendering)
            glued = glued or span.source.startswith("</") or bool(_OPENED.search(joined[-5:]))
            glued = glued or _touches(span, _edge(_LAST, self.gaps[number]), _edge(_LAST, joined))
            joined += " " * (not glued or _fuse(joined, rendering)) + rendering
            glued = _touches(span, _edge(_FIRST, self.gaps[number + 1]), _edge(_FIRST, following))
        return joined


def _fuse(left: str, right: str) -> bool:
    """Whether two numbers would read as one."""
    return bool(_ENDS_IN_A_NUMBER.search(left[-2:]) and _BEGINS_A_NUMBER.match(right))


def _touches(span: Span, in_source: str, in_output: str) -> bool:
    """Given the word or mark on one side of a span. A tag clings to whatever word comes in its place."""
    return bool(in_source) and (
        in_source == in_output or (span.is_markup and bool(_SPACED_LETTER.match(in_source)))
    )


def _edge(pattern: regex.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""


def capitalised(term: str) -> str:
    return term[0].upper() + term[1:] if term.islower() else term
