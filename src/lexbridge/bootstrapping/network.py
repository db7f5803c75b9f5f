"""The stage that trains a network on the shared loop."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexbridge.bootstrapping.back_translation import BackTranslation, RoundTrips
from lexbridge.bootstrapping.monolingual import Monolingual
from lexbridge.corpus import Corpus
from lexbridge.options.bootstrap import BootstrapOptions
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.training.resuming import fixed_options
from lexbridge.training.team import Team
from lexbridge.translation import fitting, material
from lexbridge.translation.engine import Engine
from lexbridge.translation.learner import Learner
from lexbridge.translation.lexicon import Lexicon
from lexbridge.translation.material import Text
from lexbridge.translation.model import Model
from lexbridge.translation.practice import with_some_slots
from lexbridge.translation.settings import Settings

_MOST_EPOCHS = 40
_TRAINING_SHARE = 0.6  # of the time; the rest goes to translating


class Trained(NamedTuple):
    model: Model
    record: dict[str, Any]


def train_network(
    texts: Sequence[Monolingual],
    glossers: Sequence[Engine],
    parallel: Corpus | None,
    chosen: BootstrapOptions,
    team: Team,
    folder: Path,
    identity: dict[str, Any],
    began: float,
    closing_seconds: float,
) -> Trained:
    options = chosen.of_the_network()
    identity = identity | fixed_options(options, "encoding")
    if options.steps is None and options.epochs is None:
        options = replace(options, epochs=_MOST_EPOCHS)
    rng, plain = np.random.default_rng([options.seed, 6]), Tokenizer(options.lowercase).plain
    real = [with_some_slots(text.sentences, options.copy_practice, rng) for text in texts]
    true = Text.of(parallel, options.lowercase) if parallel else Text([], [])
    seen = Text(*([*map(plain, own), *given] for own, given in zip(real, true, strict=True)))
    hurried = replace(options, minutes=options.minutes and options.minutes * _TRAINING_SHARE)
    settings: Settings = fitting.settled(seen, None, identity, hurried, team, folder, overwrite=False)
    both = material.vocabularies(seen, settings.vocabulary_size, options.tokens)
    source, target = (
        material.side_of(text.language, both[0], own, material.encode(both[0], own), Lexicon({}))
        for text, own in zip(texts, seen, strict=True)
    )
    model = material.untrained((source, target), settings, options)
    pairs = material.encoded_pairs(true, both, options.max_tokens)[0] if parallel else None
    feed = BackTranslation(model, real, glossers, pairs, settings, options)
    task = RoundTrips(
        model, Learner(model, settings, options, team), feed, [t.held_out for t in texts], options
    )
    task.identity, task.closing_seconds = identity, closing_seconds
    record, failure = fitting.fit(model, task, settings, options, team, folder, False, began)
    if failure:
        raise failure
    return Trained(model, record | {"settings": asdict(settings)})
