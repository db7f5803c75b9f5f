"""From a corpus as it comes to the parts that training needs."""

from __future__ import annotations

from collections import Counter
from contextlib import nullcontext
from itertools import chain
from typing import Any

from lexbridge import progress, results
from lexbridge.corpus.filters import filtered
from lexbridge.corpus.pairs import Corpus, CorpusLike, Splits, counted, gather, locations_of
from lexbridge.corpus.splitting import split, without_sources
from lexbridge.corpus.storage import SPLITS, write_splits
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.corpus import CorpusFileOptions, CorpusOptions, PrepareOptions

_HELD_OUT = "source is held out"
_FILTERS = ("min_length", "max_length", "max_ratio", "source_pattern", "target_pattern", "keep_match")


def prepare(
    corpus: CorpusLike, output: Location | None = None, *, overwrite: bool = False, **options: Any
) -> Splits:
    """Filter, deduplicate and split parallel text, into the folder `output` if one is given."""
    chosen = PrepareOptions.resolve(options)
    with nullcontext() if output is None else results.claim(output, overwrite) as folder:
        whole = _whole(corpus, chosen)
        kept = _require_pairs(filtered(whole, chosen))
        sizes = {"valid_size": chosen.valid_size, "test_size": chosen.test_size}
        train, valid, test = split(kept, sizes, chosen.seed)
        splits = Splits(train, valid, test, kept.dropped)
        if folder is not None:
            inputs = {"files": [str(path) for path in locations_of(corpus)], "fingerprint": whole.fingerprint}
            write_splits(folder, splits, {"options": chosen.record(), "inputs": inputs})
    return splits


def splits_for_training(
    corpus: CorpusLike, valid: CorpusLike | None, options: CorpusOptions, seed: int
) -> Splits:
    """What `prepare` would give, with no test part. Prepared splits stay; `valid` is taken as it is."""
    train = Corpus.coerce(corpus, options)
    validation = test = train.select(())
    if held_out := _held_out(corpus, train):
        validation, test = held_out
        options = _changed_filters(options) if len(locations_of(corpus)) < 2 else options
    if valid is not None:
        validation = Corpus.coerce(valid, _like(train, options.encoding), "valid")
    train = kept = _require_pairs(filtered(train, options))
    if validation or test:
        train = without_sources(kept, validation.sources + test.sources)
    train.dropped = dropped = dict(Counter(kept.dropped) + Counter({_HELD_OUT: len(kept) - len(train)}))
    _require_pairs(train)
    if not validation:
        train, validation = split(train, {"valid_size": options.valid_size}, seed)
    note = f"; dropped: {counted(dropped)}" if dropped else ""
    progress.log.info("%s", f"{len(train):,} pairs to train on and {len(validation):,} to validate on{note}")
    return Splits(train, validation, test, dropped)


def _like(corpus: Corpus, encoding: str = "utf-8-sig") -> CorpusFileOptions:
    return CorpusFileOptions(
        source_lang=corpus.source_lang, target_lang=corpus.target_lang, encoding=encoding
    )


def _held_out(corpus: CorpusLike, train: Corpus) -> list[Corpus]:
    """The validation and test parts, in the direction of `train`, if any of `corpus` is split already."""
    prepared = corpus if isinstance(corpus, Splits) else list(filter(results.is_result, locations_of(corpus)))
    return [gather(prepared, _like(train), name) for name in SPLITS[1:]] if prepared else []


def _whole(corpus: CorpusLike, options: CorpusFileOptions) -> Corpus:
    """Every pair, so that preparing a prepared corpus again loses none."""
    first = Corpus.coerce(corpus, options)
    if not (held_out := _held_out(corpus, first)):
        return first
    whole = Corpus(chain(first, *held_out), first.source_lang, first.target_lang)
    whole.dropped = first.dropped
    return whole


def _changed_filters(options: CorpusOptions) -> CorpusOptions:
    """Only the filters that were set, as the defaults must not undo what `prepare` was told to keep."""
    usual = CorpusOptions()
    changed = {name: value for name in _FILTERS if (value := getattr(options, name)) != getattr(usual, name)}
    return CorpusOptions.resolve(
        {"max_length": 0, "max_ratio": 0, "valid_size": options.valid_size} | changed
    )


def _require_pairs(corpus: Corpus) -> Corpus:
    if not corpus:
        remedy = "give other validation text" if _HELD_OUT in corpus.dropped else "loosen the filters"
        raise InputError(f"no pair is left to train on (dropped: {counted(corpus.dropped)}); {remedy}")
    return corpus
