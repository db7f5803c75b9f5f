"""A model's files in a result folder. docs/result-folders.md describes the format."""

from __future__ import annotations

import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.numpy

from lexbridge.files import atomic_write
from lexbridge.translation.ctranslate import compiled
from lexbridge.translation.lexicon import Lexicon
from lexbridge.translation.model import Model, Shape, Side
from lexbridge.translation.tokens import BACKWARD, FORWARD, Subwords, Vocabulary, Words

SUBWORDS = "sentencepiece.model"
WAY_NAMES = {FORWARD: "forward", BACKWARD: "backward"}
_WORDS = ("source-words.json", "target-words.json")


def write_model(folder: Path, model: Model) -> None:
    names = _WORDS if model.shape.source_table else (SUBWORDS, SUBWORDS)
    files = {name: side.vocabulary.to_bytes() for name, side in zip(names, model.sides, strict=True)}
    files["weights.safetensors"] = safetensors.numpy.save(model.weights)
    for way in model.ways if model.shape.arch == "transformer" else ():
        files |= {f"{WAY_NAMES[way.start]}/{name}": data for name, data in compiled(model, way).items()}
    description = {
        "shape": asdict(model.shape),
        "two_way": model.two_way,
        "lowercase": model.lowercase,
        "beam": model.beam,
        "checksums": {name: zlib.crc32(data) for name, data in files.items()},
        "sides": [
            vars(side) | {"vocabulary": name, "lexicon": side.lexicon.words}
            for name, side in zip(names, model.sides, strict=True)
        ],
    }
    for name, data in (files | {"model.json": json.dumps(description).encode()}).items():
        with atomic_write(folder / name) as stream:
            stream.write(data)


def read_model(folder: Path) -> Model:
    """Raises what `results.reading` explains. CTranslate2 trusts its files, so they are checked first."""
    description: dict[str, Any] = json.loads((folder / "model.json").read_bytes())
    files = {name: (folder / name).read_bytes() for name in description["checksums"]}
    if any(zlib.crc32(data) != description["checksums"][name] for name, data in files.items()):
        raise ValueError("wrong checksum")
    vocabularies: dict[str, Vocabulary] = {
        name: (Subwords if name == SUBWORDS else Words)(files[name])
        for name in {side["vocabulary"] for side in description["sides"]}
    }
    source, target = (
        Side(**side | {"vocabulary": vocabularies[side["vocabulary"]], "lexicon": Lexicon(side["lexicon"])})
        for side in description["sides"]
    )
    shape: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in description["shape"].items()
    }
    settings = (description[key] for key in ("two_way", "lowercase", "beam"))
    model = Model(Shape(**shape), (source, target), *settings)
    model.weights = safetensors.numpy.load(files["weights.safetensors"])
    for start, way in WAY_NAMES.items():
        if own := {Path(name).name: data for name, data in files.items() if name.startswith(f"{way}/")}:
            model.compiled[start] = own
    return model
