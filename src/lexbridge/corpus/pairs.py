"""Sentences with their translations."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexbridge.corpus.direction import direct
from lexbridge.corpus.formats import read_units
from lexbridge.corpus.storage import SPLITS
from lexbridge.corpus.units import BLANK, NO_LANGUAGE, Languages, Layout, Units
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.corpus import CorpusFileOptions


class Corpus:
    """Pairs of sentences. Those with a blank side are left out, and counted in `dropped`."""

    def __init__(
        self, pairs: Iterable[Sequence[str]], source_lang: str | None = None, target_lang: str | None = None
    ) -> None:
        self.source_lang, self.target_lang = source_lang, target_lang
        self.sources: list[str] = []
        self.targets: list[str] = []
        self.dropped: dict[str, int] = {}
        for number, pair in enumerate(pairs, 1):
            try:
                source, target = () if isinstance(pair, str | dict) else pair
                filled = bool(str.strip(source)) & bool(str.strip(target))
            except (TypeError, ValueError):
                raise InputError(f"pair {number} is {pair!r:.60}; give (source, target), both text") from None
            if filled:
                self.sources.append(source)
                self.targets.append(target)
            else:
                self.dropped[BLANK] = self.dropped.get(BLANK, 0) + 1

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self.sources, self.targets, strict=True)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} pairs, {self.source_lang or '?'} to {self.target_lang or '?'}>"

    @property
    def fingerprint(self) -> int:
        """A hash of the pairs in their order, small enough for any JSON reader."""
        digest = hashlib.sha256()
        for side in (self.sources, self.targets):
            for start in range(0, len(side), 10_000):
                digest.update("\0".join([*side[start : start + 10_000], ""]).encode(errors="surrogatepass"))
        return int.from_bytes(digest.digest()[:6])

    def select(self, rows: Iterable[int]) -> Corpus:
        """The pairs at these places."""
        chosen, rows = Corpus((), self.source_lang, self.target_lang), list(rows)
        chosen.sources, chosen.targets = [self.sources[r] for r in rows], [self.targets[r] for r in rows]
        return chosen

    @classmethod
    def load(
        cls,
        *locations: Location | Sequence[Location],
        source_lang: str | None = None,
        target_lang: str | None = None,
        encoding: str = "utf-8-sig",
    ) -> Corpus:
        """Read line-aligned files (source, then target), tables, or folders of tables.

        Naming the languages chooses among those that the files hold, and sets the direction.
        """
        options = CorpusFileOptions(source_lang=source_lang, target_lang=target_lang, encoding=encoding)
        paths = [locations_of(each) for each in locations]
        if not all(paths):
            raise InputError("Corpus.load takes paths; for pairs in memory, call Corpus(pairs)")
        return cls.coerce([path for some in paths for path in some], options)

    @classmethod
    def coerce(cls, value: CorpusLike, options: CorpusFileOptions, split: str = "train") -> Corpus:
        """Whatever stands for a corpus, which must not be empty. Of splits, the one that is named."""
        corpus = gather(value, options, split)
        if not corpus:
            skipped = f" (skipped: {counted(corpus.dropped)})" if corpus.dropped else ""
            part = "" if split == "train" else f" for {split}"
            raise InputError(
                f"there are no sentence pairs{part}{skipped}; give sentences with their translations",
                ", ".join(map(str, locations_of(value))) or None,
            )
        return corpus


@dataclass(frozen=True)
class Splits:
    """A corpus in three parts, and how many pairs were left out for each reason."""

    train: Corpus
    valid: Corpus
    test: Corpus
    dropped: dict[str, int] = field(default_factory=dict)

    def summary(self) -> dict[str, Any]:
        sizes = {name: len(getattr(self, name)) for name in SPLITS}
        languages = {"source_lang": self.train.source_lang, "target_lang": self.train.target_lang}
        return {"pairs": sum(sizes.values()), **sizes, **languages, "dropped": self.dropped}


CorpusLike = Corpus | Splits | Location | Sequence[Location] | Sequence[tuple[str, str]]


def counted(dropped: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())


def locations_of(value: object) -> list[Location]:
    """The paths that `value` is; none if it holds the pairs themselves."""
    values: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    return list(values) if all(isinstance(item, str | os.PathLike) for item in values) else []


def gather(value: CorpusLike, options: CorpusFileOptions, split: str) -> Corpus:
    """As `Corpus.coerce`, but the result may be empty."""
    if split not in SPLITS:
        raise InputError(f"there is no split {split!r}; choose one of {', '.join(SPLITS)}")
    named = options.source_lang, options.target_lang
    if locations := locations_of(value):
        return _directed(read_units(locations, options.encoding, named, split), named)
    given: Any = getattr(value, split) if isinstance(value, Splits) else value
    if not isinstance(given, Iterable):
        raise InputError(f"{given!r:.60} is not a corpus; give paths, or (source, target) pairs")
    corpus = given if isinstance(given, Corpus) else Corpus(given)
    own = corpus.source_lang, corpus.target_lang
    if all(name in (None, language) for name, language in zip(named, own, strict=True)):
        return corpus
    layout = Layout("the corpus", own, guessed=(0, 1))
    return _directed(((layout, pair) for pair in corpus), named, corpus.dropped)


def _directed(units: Units, named: Languages, earlier: Mapping[str, int] | None = None) -> Corpus:
    """The units as pairs. The direction is known only when all are read: the last may add a language."""
    dropped = Counter(earlier)
    runs: list[tuple[Layout, list[list[str]]]] = []  # neighbours of one layout, by column
    for unit in units:
        if isinstance(unit, str):
            dropped[unit] += 1
            continue
        layout, texts = unit
        if not runs or runs[-1][0] != layout:
            runs.append((layout, [[] for _ in texts]))
        for column, text in zip(runs[-1][1], texts, strict=True):
            column.append(text)
    languages, places = direct(list(dict.fromkeys(layout for layout, _ in runs)), named)
    dropped[NO_LANGUAGE] += sum(len(columns[0]) for layout, columns in runs if layout not in places)
    sides = ([columns[at] for at in places[layout]] for layout, columns in runs if layout in places)
    corpus = Corpus((pair for both in sides for pair in zip(*both, strict=True)), *languages)
    corpus.dropped = dict(dropped + Counter(corpus.dropped))
    return corpus
