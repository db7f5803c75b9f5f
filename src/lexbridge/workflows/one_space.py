"""The result folder that holds every language of a hub in one space."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

from lexbridge import progress, results
from lexbridge.alignment import storage
from lexbridge.alignment.retrieval import Link
from lexbridge.alignment.space import Space
from lexbridge.errors import InputError
from lexbridge.options.alignment import AlignOptions
from lexbridge.vectors import Vectors
from lexbridge.workflows.runs import Run

FOLDER = "space"
_LINKED_AHEAD = 6  # languages; with more, most pairs are never asked for, so each is linked on first use


class OneSpace:
    def __init__(self, parent: Path, options: AlignOptions) -> None:
        self._folder, self._options = parent / FOLDER, options
        manifest = results.read_manifest(self._folder, results.ALIGNMENT_SPACE)
        self._data = results.data_folder(self._folder, manifest)
        with results.reading(self._folder):
            self.languages: list[str] = list(manifest["languages"])
            self.basis: dict[str, Any] = manifest["basis"]

    def pair(self, source: str, target: str) -> tuple[Space, Space, Link]:
        first, second = self.languages.index(source), self.languages.index(target)
        if first > second:
            y, x, link = self.pair(target, source)
            return x, y, link.swapped()
        name = f"link-{first}-{second}"
        with results.reading(self._folder):
            x, y = (storage.read_space(self._data, f"language-{place}") for place in (first, second))
            if (self._data / f"{name}.safetensors").exists():
                return x, y, storage.read_link(self._data, name)
        link = self._link(x, y)
        with suppress(InputError):  # a read-only folder still answers
            storage.write_link(self._data, name, link)
        return x, y, link

    def _link(self, x: Space, y: Space) -> Link:
        from lexbridge import runtime
        from lexbridge.alignment.linking import link

        with runtime.computing(self._options) as device, progress.task(f"Linking {x.language}, {y.language}"):
            return link(x, y, self._options, device)


def build(
    parent: Path,
    hub: str,
    spokes: list[Run],
    vectors: Mapping[str, Vectors],
    options: AlignOptions,
    basis: dict[str, Any],
) -> None:
    """Join the runs, each with the hub as its target. `basis` is stored, to tell later what they were."""
    from lexbridge import runtime
    from lexbridge.alignment import joining
    from lexbridge.alignment.problem import Language
    from lexbridge.alignment.solvers import Maps

    names = [hub, *(run.source for run in spokes)]
    with runtime.computing(options) as device, results.claim(parent / FOLDER, overwrite=True) as folder:
        maps = {}
        for run in spokes:
            saved = storage.read(parent / run.job.folder)
            maps[run.source] = Maps(*(runtime.tensor(saved[s].matrix, device) for s in ("source", "target")))
        # Each language is normalised twice over, so that only one is in memory at a time.
        rows = {n: Language(vectors[n], n, device).frequent()[: joining.WORDS].clone() for n in names}
        joined = joining.join(hub, maps, {run.source: run.verdict for run in spokes}, rows)
        with results.writing(folder, results.ALIGNMENT_SPACE, {"languages": names, "basis": basis}) as data:
            for place, name in enumerate(names):
                space = Language(vectors[name], name, device).space(joined[name])
                storage.write_space(data, f"language-{place}", space)
    if len(names) <= _LINKED_AHEAD:
        built = OneSpace(parent, options)
        for pair in combinations(names, 2):
            built.pair(*pair)
