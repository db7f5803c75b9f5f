"""Translate any text with an engine that knows only plain sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from lexbridge.options.translation import EngineOptions
from lexbridge.text.segmentation import UNSPACED
from lexbridge.translation.engine import Engine, Translation
from lexbridge.translation.glossary import Glossary
from lexbridge.translation.layout import layout
from lexbridge.translation.slots import Sentence

_WIDE = 24  # of the second search for a term
_NEEDS_A_SPACE = regex.compile(rf"(?:[.,;:!?]|[^\W{UNSPACED}])[^\W{UNSPACED}]")


def translate_texts(
    engine: Engine, texts: Iterable[str], n: int, glossary: Glossary | None, options: EngineOptions
) -> list[list[Translation]]:
    layouts = [layout(text, engine.reading, glossary) for text in texts]
    sentences = [part for parts in layouts for part in parts if isinstance(part, Sentence)]
    found = iter(_translated(engine, sentences, n, options))
    return [
        _assembled([part if isinstance(part, str) else next(found) for part in parts]) for parts in layouts
    ]


def _translated(
    engine: Engine, sentences: Sequence[Sentence], n: int, options: EngineOptions
) -> list[list[Translation]]:
    """The model first tries numbers and terms by itself, as that reads best. Those it fails get slots."""
    done: dict[int, list[Translation]] = {}
    pending, asked = dict(enumerate(sentences)), 2 * n - 1  # some will be one text in other subwords
    while pending:
        choosy = any(sentence.hidden or sentence.wanted for sentence in pending.values())
        found = _searched(engine, pending, max(asked, options.beam or 1) if choosy else asked, options)
        fitting = {number: _fitting(pending[number], listed) for number, listed in found.items()}
        lacking = {
            number: sentence
            for number, sentence in pending.items()
            if not fitting[number] and not all(span.is_copied for span in sentence.wanted)
        }
        for number, listed in _searched(engine, lacking, max(asked, _WIDE), options).items():
            fitting[number] = _fitting(pending[number], listed)
        for number, listed in fitting.items():
            sentence = pending.pop(number)
            if listed:
                restored = (Translation(sentence.restored(text), score) for text, score in listed[:asked])
                done[number] = _distinct(restored)[:n]
            else:
                pending[number] = sentence.hiding(sentence.unmet(found[number][0].text))
    return [done[number] for number in range(len(sentences))]


def _searched(
    engine: Engine, sentences: dict[int, Sentence], n: int, options: EngineOptions
) -> dict[int, list[Translation]]:
    """Each different sentence is searched once. Hypotheses that lose a slot count only if all do."""
    masked = {number: sentence.masked for number, sentence in sentences.items()}
    distinct = list(dict.fromkeys(masked.values()))
    found = dict(zip(distinct, engine.search(distinct, n, options) if distinct else [], strict=True))
    return {
        number: [each for each in found[text] if sentences[number].has_its_slots(each.text)] or found[text]
        for number, text in masked.items()
    }


def _fitting(sentence: Sentence, candidates: list[Translation]) -> list[Translation]:
    return [each for each in candidates if not sentence.unmet(each.text)] if sentence.wanted else candidates


def _assembled(parts: Sequence[str | list[Translation]]) -> list[Translation]:
    """The k-th translation of a text has the k-th of each sentence."""
    lists = [part for part in parts if not isinstance(part, str)]
    ranks = (
        [
            Translation(part, 0.0) if isinstance(part, str) else part[min(rank, len(part) - 1)]
            for part in parts
        ]
        for rank in range(max(map(len, lists), default=1))
    )
    size = max(1, len(lists))
    return _distinct(Translation(_spaced(each), sum(c.score for c in each) / size) for each in ranks)


def _spaced(pieces: Sequence[Translation]) -> str:
    """Chinese has no space between sentences, and its translation may need one."""
    texts = [piece.text for piece in pieces if piece.text]
    return "".join(
        texts[:1] + [" " * bool(_NEEDS_A_SPACE.match(a[-1] + b[0])) + b for a, b in pairwise(texts)]
    )


def _distinct(translations: Iterable[Translation]) -> list[Translation]:
    first: dict[str, Translation] = {}
    for translation in translations:
        first.setdefault(translation.text, translation)
    return list(first.values())
