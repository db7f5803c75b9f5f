"""The state of a run as one safetensors file, and the folder that keeps the last three and the best."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from lexbridge.errors import InputError
from lexbridge.files import atomic_write
from lexbridge.progress import log
from lexbridge.training.resuming import AFRESH, require_same_run
from lexbridge.training.task import Figures, Task

_VERSION, _KEPT = 1, 3


@dataclass
class State:
    step: int = 0
    seconds: float = 0.0
    history: list[Figures] = field(default_factory=list)  # one entry for each validation
    loss_sum: float = 0.0  # since the last validation
    validation_seconds: float = 0.0
    finished: bool = False


def _checksum(tensors: Mapping[str, Tensor]) -> int:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].numpy().tobytes(), total)
    return total


def pack(task: Task, state: State) -> bytes:
    tensors = {f"model.{name}": tensor for name, tensor in task.model.state_dict().items()}
    for number, optimizer in enumerate(task.optimizers):
        for index, values in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}.{index}.{name}": value for name, value in values.items()}
    record = {
        "version": _VERSION,
        "identity": task.identity,
        "position": task.position(),
        "state": asdict(state),
    }
    tensors["record"] = torch.frombuffer(bytearray(json.dumps(record).encode()), dtype=torch.uint8)
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(tensors | {"checksum": torch.tensor(_checksum(tensors))})


def _opened(data: bytes) -> tuple[dict[str, Any], dict[str, Tensor]]:
    tensors = safetensors.torch.load(data)
    if int(tensors.pop("checksum")) != _checksum(tensors):
        raise ValueError("wrong checksum")
    return json.loads(tensors.pop("record").numpy().tobytes()), tensors


def unpack(data: bytes, task: Task) -> State:
    """Put the task back as it was."""
    record, tensors = _opened(data)
    weights: dict[str, Tensor] = {}
    moments: list[dict[int, dict[str, Tensor]]] = [{} for _ in task.optimizers]
    for key, tensor in tensors.items():
        owner, name = key.split(".", 1)
        if owner == "model":
            weights[name] = tensor
        else:
            index, name = name.split(".")
            moments[int(owner)].setdefault(int(index), {})[name] = tensor.clone()
    task.model.load_state_dict(weights)
    for optimizer, saved in zip(task.optimizers, moments, strict=True):
        optimizer.load_state_dict(optimizer.state_dict() | {"state": saved})
    task.seek(record["position"])
    return State(**record["state"])


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "checkpoints"
        self._best = self._folder / "best.safetensors"

    def _steps(self) -> list[Path]:
        return sorted(self._folder.glob("step-*.safetensors"))

    def save(self, data: bytes, step: int, best: bool) -> None:
        for path in [self._best] * best + [self._folder / f"step-{step:010d}.safetensors"]:
            with atomic_write(path) as stream:
                stream.write(data)
        for path in [*self._steps()[:-_KEPT], *self._folder.glob(".*.tmp")]:
            path.unlink()

    def _whole(self, path: Path) -> tuple[bytes, dict[str, Any]] | None:
        try:
            data = path.read_bytes()
            return data, _opened(data)[0]
        except (OSError, SafetensorError, KeyError, ValueError):
            log.warning("%s: this checkpoint is damaged, and is passed over", path)
            return None

    def best(self) -> bytes:
        found = self._whole(self._best) if self._best.exists() else None
        return found[0] if found else b""

    def identity(self, overwrite: bool) -> dict[str, Any]:
        """That of the run which `latest` would go on from, if nothing has changed."""
        record = next((found[1] for path in reversed(self._steps()) if (found := self._whole(path))), None)
        return record["identity"] if record and not (overwrite and record["state"]["finished"]) else {}

    def latest(self, task: Task, overwrite: bool) -> bytes:
        """The checkpoint to go on from, or nothing. `overwrite` drops a run that is finished or different."""
        paths = self._steps()
        try:
            for path in reversed(paths):
                if found := self._whole(path):
                    data, record = found
                    if record["version"] != _VERSION:
                        raise InputError(
                            f"another version of lexbridge wrote this checkpoint; {AFRESH}", path
                        )
                    require_same_run(record["identity"], task.identity, self._folder.parent)
                    if overwrite and record["state"]["finished"]:
                        break
                    for damaged in paths[paths.index(path) + 1 :]:
                        damaged.unlink()
                    return data
            if paths and not overwrite:
                raise InputError(f"every checkpoint is damaged; {AFRESH}", self._folder)
        except InputError:
            if not overwrite:
                raise
        for path in [*paths, self._best]:
            path.unlink(missing_ok=True)
        return b""
