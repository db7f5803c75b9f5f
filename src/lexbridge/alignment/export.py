"""Mapped vectors and maps, in files that other tools read."""

from __future__ import annotations

from pathlib import Path

from lexbridge.alignment.space import Floats, Space
from lexbridge.alignment.storage import write_tensors
from lexbridge.errors import InputError
from lexbridge.files import Location, require_absent
from lexbridge.vectors.saving import check_words

SUFFIXES = {"text": ".vec", "glove": ".txt", "binary": ".bin", "native": ".safetensors"}


def export(
    source: Space, target: Space, unrefined: Floats | None, folder: Location, format: str, overwrite: bool
) -> list[Location]:
    if format not in SUFFIXES:
        raise InputError(f"--format must be one of {', '.join(SUFFIXES)}, not {format!r}")
    spaces = {"source": source, "target": target}
    paths = {side: Path(folder, side + SUFFIXES[format]) for side in spaces}
    paths["maps"] = Path(folder, "maps.safetensors")
    for path in paths.values():
        require_absent(path, overwrite)
    for side, space in spaces.items():
        check_words(space.words, space.vectors.array, format, str(paths[side]))
    tensors = {} if unrefined is None else {"unrefined_matrix": unrefined}
    for side, space in spaces.items():
        space.vectors.save(paths[side], format)
        tensors |= {f"{side}_centre": space.centre, f"{side}_matrix": space.matrix}
    write_tensors(paths["maps"], tensors)
    return list(paths.values())
