"""`bootstrap`: from two unrelated texts to a dictionary and a translator."""

from __future__ import annotations

import os
import tempfile
import time
import zlib
from contextlib import ExitStack
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from lexbridge import results
from lexbridge.bootstrapping.monolingual import Monolingual
from lexbridge.bootstrapping.result import Bootstrap
from lexbridge.corpus import Corpus, CorpusLike, splits_for_training
from lexbridge.corpus.naming import as_tags
from lexbridge.dictionary import Dictionary, DictionaryLike
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.files.reading import require_present
from lexbridge.files.writing import is_device
from lexbridge.languages import languages_of
from lexbridge.options.bootstrap import MINUTES, BootstrapOptions
from lexbridge.options.corpus import CorpusOptions
from lexbridge.options.translation import NetworkOptions
from lexbridge.training.launch import is_one_of_several
from lexbridge.training.resuming import fixed_options
from lexbridge.translation.settings import choose

_OF_THE_NETWORK = [declared.name for declared in fields(NetworkOptions)]


def bootstrap(
    source: Location,
    target: Location,
    output: Location | None = None,
    *,
    dictionary: DictionaryLike | None = None,
    parallel: CorpusLike | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Bootstrap:
    """Learn from one text file in each language. Check the result's `verdict`: failure raises nothing.

    With `output`, each stage is kept there and a second call resumes. A `dictionary` and `parallel`
    sentences help, if there are any. `options` are the fields of `BootstrapOptions`.
    """
    began = time.monotonic()
    chosen = BootstrapOptions.resolve(options)
    if chosen.unlimited:
        chosen = replace(chosen, minutes=MINUTES)
    # A size that cannot be built is refused now, and not after the first stages.
    choose(chosen.of_the_network(), 1, 1)
    if is_one_of_several():
        raise InputError("bootstrap runs in one process; start it without torchrun")
    for location in (source, target):
        require_present(location)
        if is_device(location):
            raise InputError("the text is read more than once, so it must be a file and not a pipe", location)
    names = _languages(source, target, chosen)
    given = None if dictionary is None else Dictionary.coerce(dictionary, chosen.encoding)
    pairs = None if parallel is None else _parallel(parallel, names, chosen)
    with ExitStack() as stack:
        place = stack.enter_context(tempfile.TemporaryDirectory()) if output is None else output
        folder: Path = stack.enter_context(
            results.claim(place, overwrite or _resumes(place, chosen), results.BOOTSTRAP)
        )
        texts = [
            Monolingual.read(*side, chosen.encoding) for side in zip((source, target), names, strict=True)
        ]
        if texts[0].fingerprint == texts[1].fingerprint:
            raise InputError("the two texts are the same; give one in each language", target)
        identity = fixed_options(chosen, "encoding", "network", "preset", "lowercase", *_OF_THE_NETWORK) | {
            "the texts": [text.fingerprint for text in texts],
            "the dictionary": None if given is None else zlib.crc32(repr(given.pairs).encode()),
            "the parallel sentences": None if pairs is None else pairs.fingerprint,
        }
        # Imported late, so that bad input is refused without waiting for torch.
        from lexbridge.bootstrapping.run import Run
        from lexbridge.bootstrapping.stages import Stages

        stages = Stages(folder, identity, overwrite, began)
        result = Run(texts, given, pairs, chosen, stages, folder, identity).result()
        if output is not None:
            result.write(folder, trained_here=True)
            stages.keep(finished=True)
        return result


def _resumes(place: Location, options: BootstrapOptions) -> bool:
    """A finished result may be extended, but its network is not given up unasked."""
    finished = results.is_resumable(place, results.BOOTSTRAP)
    return finished and (options.network or results.read_manifest(place)["translates_with"] != "network")


def _languages(source: Location, target: Location, options: BootstrapOptions) -> tuple[str, str]:
    guessed = languages_of(os.fspath(source), os.fspath(target))
    names = options.source_lang or guessed[0], options.target_lang or guessed[1]
    if names[0] == names[1]:
        raise InputError(f"both languages are named {names[0]}; check --source-lang and --target-lang")
    return names


def _parallel(parallel: CorpusLike, names: tuple[str, str], options: BootstrapOptions) -> Corpus:
    source, target = as_tags(*names)
    reading = CorpusOptions(source_lang=source, target_lang=target, encoding=options.encoding, valid_size=0)
    return splits_for_training(parallel, None, reading, options.seed).train
