"""The state of a run in one safetensors file. The JSON is in its header, so the two cannot disagree."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from lexbridge import runtime
from lexbridge.errors import InputError
from lexbridge.files import atomic_write
from lexbridge.options.adversarial import AdversarialOptions
from lexbridge.options.base import flag_of
from lexbridge.training.resuming import AFRESH, require_same_run

_VERSION = 1
_INTERVAL = 3.0  # least seconds between saves
_MAY_CHANGE = {"epochs", "restarts", "refinements", "refinement_words", "refine_by", "device", "threads"}


def _checksum(tensors: Iterable[Tensor], text: str = "") -> int:
    total = zlib.crc32(text.encode())
    for tensor in tensors:
        total = zlib.crc32(str(tuple(tensor.shape)).encode(), total)
        total = zlib.crc32(tensor.cpu().contiguous().numpy().data, total)
    return total


def _signature(rows: Tensor) -> Tensor:
    """One number for each row. A hash would not survive normalisation on another device."""
    direction = torch.randn(rows.shape[1], generator=runtime.generator(0))
    return (rows @ direction.to(rows.device)).cpu()


def _close(a: Tensor, b: Tensor) -> bool:
    """Equal but for the rounding of another device or thread count."""
    return a.shape == b.shape and a.allclose(b, rtol=0, atol=1e-4)


class Checkpoint:
    def __init__(
        self, folder: Path, options: AdversarialOptions, x: Tensor, y: Tensor, initial: Tensor | None
    ) -> None:
        self._path = folder / "checkpoints" / "adversarial.safetensors"
        names = [declared.name for declared in fields(AdversarialOptions) if declared.name not in _MAY_CHANGE]
        self._options = {name: getattr(options, name) for name in names}
        self._inputs = {
            "the source vectors": _signature(x),
            "the target vectors": _signature(y),
            "the initial map": torch.zeros(0) if initial is None else _signature(initial),
        }
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= _INTERVAL

    def save(self, record: dict[str, Any], state: list[Tensor]) -> None:
        tensors = [tensor.cpu().contiguous() for tensor in (*self._inputs.values(), *state)]
        text = json.dumps({"version": _VERSION, "options": self._options, "run": record}, allow_nan=False)
        header = {"lexbridge": text, "checksum": str(_checksum(tensors, text))}
        with atomic_write(self._path) as stream:
            stream.write(save({str(place): tensor for place, tensor in enumerate(tensors)}, header))
        self._saved_at = time.monotonic()

    def load(self) -> tuple[dict[str, Any], list[Tensor]] | None:
        """What `save` was given, if this same run has saved anything."""
        if not self._path.exists():
            return None
        head, tensors = self._read()
        if head["version"] != _VERSION:
            raise InputError(f"another version of lexbridge wrote this checkpoint; {AFRESH}", self._path)
        inputs = zip(self._inputs.items(), tensors, strict=False)
        moved = [name for (name, now), before in inputs if not _close(now, before)]
        before, now = ({flag_of(n): v for n, v in each.items()} for each in (head["options"], self._options))
        require_same_run(before, now, self._path, moved)
        return head["run"], tensors[len(self._inputs) :]

    def _read(self) -> tuple[dict[str, Any], list[Tensor]]:
        try:
            with safe_open(self._path, "pt") as file:
                header = file.metadata()
                tensors = [file.get_tensor(str(place)).clone() for place in range(len(file.keys()))]
            if header["checksum"] == str(_checksum(tensors, header["lexbridge"])):
                return json.loads(header["lexbridge"]), tensors
        except (SafetensorError, OSError, KeyError, TypeError, ValueError):
            pass
        raise InputError(f"this checkpoint is damaged or unreadable; {AFRESH}", self._path)
