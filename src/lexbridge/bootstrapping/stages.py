"""The finished stages of a run, kept so that a rerun goes on from them."""

from __future__ import annotations

import json
import shutil
import time
from pathlib import Path
from typing import Any

from lexbridge import results
from lexbridge.errors import InputError
from lexbridge.files import atomic_write
from lexbridge.training.resuming import require_same_run

_RECORD, _VERSION = "stages.json", 1


class Stages:
    """`began` is the `time.monotonic()` of the command's start. A budget counts earlier runs too."""

    def __init__(self, result: Path, identity: dict[str, Any], overwrite: bool, began: float) -> None:
        self.folder, self._identity, self.began = result / results.STAGES, identity, began
        self.done: list[dict[str, Any]] = []
        try:
            if (self.folder / _RECORD).exists():
                with results.reading(self.folder):
                    record = json.loads((self.folder / _RECORD).read_bytes())
                    require_same_run(
                        record["identity"], identity | {"the version of lexbridge": _VERSION}, result
                    )
                    self.done = [] if overwrite and record["finished"] else record["done"]
        except InputError:
            if not overwrite:
                raise
        if not self.done:
            if not overwrite and any(result.glob("checkpoints/*.safetensors")):
                raise results.holds_other_training(result)
            shutil.rmtree(self.folder, ignore_errors=True)
            results.discard_training(result)
        self._earlier = self._marked = sum(stage["seconds"] for stage in self.done)

    @property
    def seconds(self) -> float:
        return float(self._earlier + time.monotonic() - self.began)

    def has(self, name: str) -> bool:
        return any(stage["name"] == name for stage in self.done)

    def noted(self, name: str, **facts: Any) -> dict[str, Any]:
        """A stage's record, with the time since the one before."""
        before, self._marked = self._marked, self.seconds
        return {"name": name, "seconds": round(self._marked - before, 2), **facts}

    def keep(self, *stages: dict[str, Any], finished: bool = False) -> None:
        self.done += stages
        identity = self._identity | {"the version of lexbridge": _VERSION}
        with atomic_write(self.folder / _RECORD) as stream:
            stream.write(json.dumps({"identity": identity, "done": self.done, "finished": finished}).encode())
