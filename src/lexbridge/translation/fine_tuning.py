"""What a run takes over from the translator that it starts from."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from lexbridge import results
from lexbridge.corpus.naming import as_tags
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.base import flag_of
from lexbridge.options.translation import TranslatorOptions
from lexbridge.translation.model import Model
from lexbridge.translation.storage import read_model
from lexbridge.translation.translator import Translator


def starting_model(init: Translator | Location, output: Location | None) -> Model:
    if not isinstance(init, Translator):
        if output is not None and Path(init).expanduser().resolve() == Path(output).expanduser().resolve():
            raise InputError("--init and -o name one folder; write the fine-tuned model to another", init)
        manifest = results.read_manifest(init)
        if manifest.get("translates_with") == "network":  # a bootstrap's
            with results.reading(init):
                return read_model(results.data_folder(init, manifest) / "network")
        init = Translator.load(init)
    if init.model is None:
        raise InputError("a word-by-word translator has no network to fine-tune")
    return init.model


def inherited(start: Model, options: TranslatorOptions) -> TranslatorOptions:
    """The options with the model's own form. One that asks for another form is refused."""
    shape = start.shape
    names = ("arch", "dim", "encoder_layers", "decoder_layers", "heads", "bidirectional")
    fixed: dict[str, Any] = {name: getattr(shape, name) for name in names}
    fixed |= {"tokens": "words" if shape.source_table else "subwords", "vocabulary_size": None}
    fixed |= {"lowercase": start.lowercase, "two_way": start.two_way}
    if shape.arch != "transformer":
        del fixed["heads"]
    for name, value in fixed.items():
        if getattr(options, name) not in (value, getattr(TranslatorOptions, name)):
            raise InputError(f"{flag_of(name)} is fixed by the model that --init names; leave it out")
    if not options.source_lang and not options.target_lang:  # or a memory could be read the wrong way round
        fixed["source_lang"], fixed["target_lang"] = as_tags(start.sides[0].language, start.sides[1].language)
    return replace(options, **fixed)
