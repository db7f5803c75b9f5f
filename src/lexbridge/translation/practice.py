"""Training pairs with slots in them, which teach a model to carry a slot to its right place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from lexbridge.translation.lexicon import WORD, Lexicon
from lexbridge.translation.slots import Sentence, with_slots
from lexbridge.translation.spans import placeholders, split_at
from lexbridge.translation.tokens import SLOTS

_SURE, _COMMONEST, _WRAPPED = 0.4, 25, 0.2


def real_slots(source: str, target: str) -> tuple[str, str]:
    """The pair as it will be read, with a slot for each placeholder."""
    if not placeholders(source):
        return source, target
    left, right = (Sentence.of(split_at([text], placeholders)) for text in (source, target))
    free = list(zip(SLOTS, (span.source for span in left.hidden), strict=False))
    slots = []
    for span in right.hidden:
        same = next((pair for pair in free if pair[1] == span.source), None)
        slots.append(same[0] if same else "")
        if same:
            free.remove(same)
    return left.masked, with_slots(right.gaps, slots)


def practice_pairs(
    sources: Sequence[str], targets: Sequence[str], lexicon: Lexicon, count: int, rng: np.random.Generator
) -> Iterator[tuple[str, str]]:
    """Words that translate each other give way to a slot, as to a name, or stand between two, as in tags."""
    listed = list(lexicon.words.items())[min(_COMMONEST, len(lexicon.words) // 20) :]
    partners = {word: found[0][0] for word, found in listed if found and found[0][1] >= _SURE}
    for row in rng.permutation(len(sources))[:count].tolist():
        pair = sources[row], targets[row]
        left, right = (_single_words(text) for text in pair)
        linked = {partners[word]: left[word] for word in left if partners.get(word) in right}
        if not linked or any(slot in pair[0] for slot in SLOTS):
            continue
        marks = _marks(linked, rng)
        yield _marked(pair[0], linked, marks), _marked(pair[1], right, marks)


def with_some_slots(sentences: Sequence[str], share: float, rng: np.random.Generator) -> list[str]:
    """The same for text without translations, where any word that is not short may give way."""
    changed = list(sentences)
    for row in rng.permutation(len(changed))[: round(share * len(changed))].tolist():
        places = {word: place for word, place in _single_words(changed[row]).items() if len(word) > 3}
        if places and not any(slot in changed[row] for slot in SLOTS):
            changed[row] = _marked(changed[row], places, _marks(places, rng))
    return changed


def _marks(places: dict[str, tuple[int, int]], rng: np.random.Generator) -> dict[str, str]:
    """One slot or two for each of a few words."""
    chosen = rng.permutation(sorted(places))[: min(rng.geometric(0.45), len(SLOTS) // 2)].tolist()
    # Later slots come up only in crowded sentences, which are too few to learn them from.
    first = int(rng.integers(len(SLOTS))) if rng.random() < 0.5 else 0
    slots = iter((SLOTS * 2)[first:])
    return {
        word: next(slots) + (next(slots) if rng.random() < _WRAPPED else "")
        for word in sorted(chosen, key=places.__getitem__)
    }


def _single_words(text: str) -> dict[str, tuple[int, int]]:
    places: dict[str, list[tuple[int, int]]] = {}
    for word in WORD.finditer(text):
        places.setdefault(word[0].lower(), []).append(word.span())
    return {word: found[0] for word, found in places.items() if len(found) == 1}


def _marked(text: str, places: dict[str, tuple[int, int]], marks: dict[str, str]) -> str:
    gaps, slots, done = [], "", 0
    for word in sorted(marks, key=places.__getitem__):
        start, end = places[word]
        gaps += [text[done:start], text[start:end]][: len(marks[word])]
        slots, done = slots + marks[word], end
    return with_slots([*gaps, text[done:]], slots)
