"""An alignment's result folder. docs/result-folders.md describes the format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from lexbridge import results
from lexbridge.alignment.reranking import Reranker
from lexbridge.alignment.retrieval import Link, Surroundings
from lexbridge.alignment.space import Space
from lexbridge.alignment.verdict import Verdict
from lexbridge.files import Location, atomic_write
from lexbridge.vectors import read_trusted, write_native

if TYPE_CHECKING:
    from lexbridge.alignment.model import Alignment

_SIDES = ("source", "target")
_RECORD = ("options", "inputs", "metrics", "history")


def write_tensors(path: Path, tensors: Mapping[str, NDArray[Any]], metadata: Any = None) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    with atomic_write(path) as stream:
        stream.write(safetensors.numpy.save(arrays, {"json": json.dumps(metadata)} if metadata else None))


def _read_tensors(path: Path) -> tuple[dict[str, NDArray[Any]], Any]:
    with safetensors.safe_open(path, "numpy") as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["json"])


def write_space(data: Path, name: str, space: Space) -> None:
    with atomic_write(data / f"{name}.safetensors") as stream:
        write_native(space.vectors, stream)
    tensors = {"centre": space.centre, "matrix": space.matrix}
    write_tensors(data / f"{name}.map.safetensors", tensors, {"language": space.language})


def read_space(data: Path, name: str) -> Space:
    tensors, metadata = _read_tensors(data / f"{name}.map.safetensors")
    return Space(metadata["language"], read_trusted(data / f"{name}.safetensors"), **tensors)


def write_link(data: Path, name: str, link: Link) -> None:
    tensors = {
        f"{side}.{part}": array for side in _SIDES for part, array in getattr(link, side)._asdict().items()
    }
    write_tensors(data / f"{name}.safetensors", tensors, asdict(link.reranker))


def read_link(data: Path, name: str) -> Link:
    tensors, reranker = _read_tensors(data / f"{name}.safetensors")
    source, target = (
        Surroundings(*(tensors[f"{side}.{part}"] for part in Surroundings._fields)) for side in _SIDES
    )
    return Link(source, target, Reranker(**reranker))


def headline(alignment: Alignment) -> dict[str, Any]:
    """The languages and the verdict, for a manifest."""
    return {
        "source_lang": alignment.source.language,
        "target_lang": alignment.target.language,
        "verdict": alignment.verdict,
        "evidence": alignment.judgement.evidence,
        "advice": alignment.judgement.advice,
    }


def write(folder: Path, alignment: Alignment, trained_here: bool = False) -> None:
    """Write into a claimed folder."""
    manifest = headline(alignment) | alignment.record
    with results.writing(folder, results.ALIGNMENT, manifest, trained_here) as data:
        write_space(data, "source", alignment.source)
        write_space(data, "target", alignment.target)
        write_link(data, "link", alignment.link)
        with atomic_write(data / "given.json") as stream:
            stream.write(json.dumps(alignment.given).encode())
        if alignment.unrefined is not None:
            write_tensors(data / "unrefined.safetensors", {"matrix": alignment.unrefined})


def read(folder: Location) -> dict[str, Any]:
    """The fields of the `Alignment` in a folder."""
    manifest = results.read_manifest(folder, results.ALIGNMENT)
    data = results.data_folder(folder, manifest)
    unrefined = data / "unrefined.safetensors"
    with results.reading(folder):
        return {
            "source": read_space(data, "source"),
            "target": read_space(data, "target"),
            "link": read_link(data, "link"),
            "judgement": Verdict(manifest["verdict"], manifest["evidence"], manifest["advice"]),
            "given": [tuple(pair) for pair in json.loads((data / "given.json").read_bytes())],
            "record": {key: manifest[key] for key in _RECORD if key in manifest},
            "unrefined": safetensors.numpy.load_file(unrefined)["matrix"] if unrefined.exists() else None,
        }
