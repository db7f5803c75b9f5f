"""Dividing a corpus so that no source sentence is in two parts."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Mapping

from lexbridge.corpus.filters import normal
from lexbridge.corpus.pairs import Corpus
from lexbridge.errors import InputError
from lexbridge.options.base import flag_of

_SHARE, _MOST = 0.05, 1000


def _key(source: str) -> int:
    return hash(normal(source.casefold()))


def without_sources(corpus: Corpus, sources: Iterable[str]) -> Corpus:
    """The pairs whose source is none of `sources`."""
    taken = set(map(_key, sources))
    return corpus.select(row for row, source in enumerate(corpus.sources) if _key(source) not in taken)


def split(corpus: Corpus, sizes: Mapping[str, float | None], seed: int) -> list[Corpus]:
    """The training pairs, then one held-out part for each size, which is keyed by its option's name."""
    counts = {name: _count(size, len(corpus)) for name, size in sizes.items()}
    keys = list(map(_key, corpus.sources))
    groups = Counter(keys)  # in order of appearance, so the draw does not depend on the hashes
    asked = {name: counts[name] for name, size in sizes.items() if size}
    if asked and (sum(asked.values()) >= len(corpus) or len(asked) >= len(groups)):
        raise InputError(
            f"holding out {sum(asked.values()):,} of {len(corpus):,} pairs leaves none to train on; "
            f"lower {' or '.join(map(flag_of, asked))}"
        )
    free = list(groups)
    random.Random(seed).shuffle(free)
    part_of: dict[int, int] = {}
    for part, count in enumerate(counts.values(), 1):
        part_of |= dict.fromkeys(_draw(free, groups, count), part)
    rows: list[list[int]] = [[] for _ in range(len(sizes) + 1)]
    for row, key in enumerate(keys):
        rows[part_of.get(key, 0)].append(row)
    return [corpus.select(part) for part in rows]


def _count(size: float | None, pairs: int) -> int:
    if size is None:
        return min(_MOST, _count(_SHARE, pairs))
    return max(1, round(size * pairs)) if 0 < size < 1 else int(size)


def _draw(free: list[int], groups: Mapping[int, int], count: int) -> list[int]:
    """Take from `free` sources with as near `count` pairs as they allow, and leave at least one."""
    drawn: list[int] = []
    passed: list[int] = []
    while count and free and len(free) + len(passed) > 1:
        key = free.pop()
        if groups[key] <= count:
            drawn.append(key)
            count -= groups[key]
        else:
            passed.append(key)
    if passed and not drawn:  # every source has more translations than were asked for
        drawn.append(min(passed, key=groups.__getitem__))
        passed.remove(drawn[0])
    free[:0] = passed
    return drawn
