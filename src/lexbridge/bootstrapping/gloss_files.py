"""The files of the two word-by-word translators."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path

import safetensors.numpy
import torch

from lexbridge.alignment.storage import write_tensors
from lexbridge.bootstrapping.choosers import Ranking, Trigrams
from lexbridge.bootstrapping.monolingual import Wordlist
from lexbridge.bootstrapping.table import Table
from lexbridge.bootstrapping.word_by_word import WordByWord
from lexbridge.files import atomic_write
from lexbridge.language_model.model import LanguageModel

_SIDES, _DESCRIPTION = ("source", "target"), "words.json"


def write_glossers(folder: Path, glossers: Sequence[WordByWord]) -> None:
    for side, glosser in zip(_SIDES, glossers, strict=True):
        counts = {name: tensor.numpy() for name, tensor in vars(glosser.trigrams).items()}
        write_tensors(folder / f"from-{side}.safetensors", glosser.table._asdict() | counts)
        if isinstance(glosser.chooser, Ranking):
            glosser.chooser.model.save(folder / f"chooser-from-{side}", overwrite=True)
    description = [
        {
            "language": glosser.language,
            "ranking": isinstance(glosser.chooser, Ranking),
            **asdict(glosser.source),
        }
        for glosser in glossers
    ]
    with atomic_write(folder / _DESCRIPTION) as stream:
        stream.write(json.dumps(description).encode())


def read_glossers(folder: Path) -> list[WordByWord]:
    described = json.loads((folder / _DESCRIPTION).read_bytes())
    lists = [Wordlist(each["words"], each["forms"], each["clinging"]) for each in described]
    glossers = []
    for side, each, source, target in zip(_SIDES, described, lists, reversed(lists), strict=True):
        arrays = safetensors.numpy.load_file(folder / f"from-{side}.safetensors")
        trigrams = Trigrams(*(torch.from_numpy(arrays[declared.name]) for declared in fields(Trigrams)))
        model = LanguageModel.load(folder / f"chooser-from-{side}") if each["ranking"] else None
        chooser = Ranking(model, target, trigrams.frequency) if model else trigrams
        table = Table(*(arrays[name] for name in Table._fields))
        glossers.append(WordByWord(each["language"], source, target, table, trigrams, chooser))
    return glossers
