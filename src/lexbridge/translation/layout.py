"""Cut a text into the sentences that a model translates, and what stays as it is between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from unicodedata import normalize

import regex

from lexbridge.languages import subtags
from lexbridge.translation.glossary import Glossary
from lexbridge.translation.slots import Sentence, capitalised
from lexbridge.translation.spans import Parts, Reading, Span, protected

_SPAN = "\ufdde"  # stands for one span while a line is cut
_SEPARATOR = re.compile(r"([\n\t])")
_STOP, _WORD_OR_SPAN = regex.compile(r"[\p{Sentence_Terminal}…]"), re.compile(rf"[\w{_SPAN}]")
_INITIAL = re.compile(r"(?:^|\W)[^\W\d]\.\s*$")
_LAST_CLAUSE, _LAST_SPACE = regex.compile(r"(?r)[,;:)]\s|[，、；،]"), regex.compile(r"(?r)\s")
# A list's marker, or marks around a whole sentence. A model that seldom saw them there loses or moves them.
_MARKER = r"(?:[-–—]|\(?(?:[a-zA-Z]|[ivx]{2,4})\)|\[[ xX]\])"
_FRAMED = re.compile(rf'\s*(?:(?:{_MARKER}(?:\s+|$))++(.*)|(?:\(([^()]+)\)|\[([^][]+)\]|"([^"]+)")\.?\s*)')
_LETTER = re.compile(r"[^\W\d_]")


class _Frame(str):
    """What stands around a sentence and is copied, even if it holds a letter."""


def layout(text: str, reading: Reading, glossary: Glossary | None) -> list[str | Sentence]:
    laid: list[str | Sentence] = []
    for line in _SEPARATOR.split(normalize("NFC", text)):
        parts = protected(line, reading, glossary)
        spans = (part for part in parts if isinstance(part, Span))
        outline = "".join(part if isinstance(part, str) else _SPAN for part in parts)
        # A capital would read as an initial, and stop a sentence from ending there.
        view = "".join(p if isinstance(p, str) else "9" if p.source[-1].isdigit() else "ǂ" for p in parts)
        for piece in _pieces(outline, view, reading):
            first, *others = piece.split(_SPAN)
            own: Parts = [first, *(part for gap in others for part in (next(spans), gap))]
            laid += [str(piece)] if isinstance(piece, _Frame) else _peeled(own, reading)
    return laid


def _pieces(outline: str, view: str, reading: Reading) -> Iterator[str]:
    """Sentences. One that is longer than the model has learned is cut further, or it would lose its end."""
    for start, end in pairwise([0, *_sentence_ends(outline, view, reading.language), len(outline)]):
        if (framed := _FRAMED.fullmatch(outline, start, end)) and _LETTER.search(outline, start, end):
            first, last = framed.span(framed.lastindex or 0)
            yield _Frame(outline[start:first])
            yield from _pieces(outline[first:last], view[first:last], reading)
            yield _Frame(outline[last:end])
            continue
        while end - start > reading.longest:
            window = outline, start + reading.longest // 3, start + reading.longest
            found = _LAST_CLAUSE.search(*window) or _LAST_SPACE.search(*window)
            cut = found.end() if found else start + reading.longest
            yield outline[start:cut]
            start = cut
        yield outline[start:end]


def _sentence_ends(outline: str, view: str, language: str) -> Iterator[int]:
    if (stop := _STOP.search(outline)) and _WORD_OR_SPAN.search(outline, stop.end()):
        from sentencex import segment

        end, view = 0, re.sub(r"\s", " ", view)  # sentencex panics on a wider space after an initial
        for sentence in segment(subtags(language)[0], view)[:-1]:
            end = max(end, view.find(sentence, end) + len(sentence))
            if not _INITIAL.search(outline[max(0, end - 8) : end]):
                yield end


def _alone(span: Span) -> str:
    return capitalised(span.renderings[0]) if span.source[0].isupper() else span.renderings[0]


def _peeled(parts: Parts, reading: Reading) -> list[str | Sentence]:
    """Spaces and decorations at either end go round the model."""
    terms = sum(isinstance(part, Span) and not part.is_copied for part in parts)
    if reading.alphabet is None or reading.alphabet.has_letters:
        speaks = terms > 1 or any(_LETTER.search(part) for part in parts if isinstance(part, str))
    else:  # a model of digits or marks
        speaks = any(part.strip() if isinstance(part, str) else not part.hidden for part in parts)
    if not speaks:
        return ["".join(part if isinstance(part, str) else _alone(part) for part in parts)]

    def outside(part: str | Span) -> bool:
        return not part.strip() if isinstance(part, str) else part.is_markup

    inner = [place for place, part in enumerate(parts) if not outside(part)]
    head, body, tail = parts[: inner[0]], parts[inner[0] : inner[-1] + 1], parts[inner[-1] + 1 :]
    if isinstance(first := body[0], str):
        body[0] = first.lstrip()
        head.append(first[: -len(first.lstrip())])
    if isinstance(last := body[-1], str):
        body[-1] = last.rstrip()
        tail.insert(0, last[len(last.rstrip()) :])
    before, after = (
        "".join(p if isinstance(p, str) else p.renderings[0] for p in end) for end in (head, tail)
    )
    return [before, Sentence.of(body), after]
