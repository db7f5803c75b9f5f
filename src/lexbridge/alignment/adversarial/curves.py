"""Figures by epoch for TensorBoard, each restart as a run of its own."""

from __future__ import annotations

import time
from collections.abc import Iterable
from pathlib import Path

from lexbridge.errors import InputError

_EVENTS = "events.out.tfevents.adversarial"


class Curves:
    """Begins with `history` alone, so that epochs played again after a resume appear once."""

    def __init__(self, folder: Path, history: Iterable[dict[str, float]]) -> None:
        self._folder = folder / "logs"
        for earlier in self._folder.glob(f"restart-*/{_EVENTS}*"):
            earlier.unlink()
        self._name = f"{_EVENTS}.{time.time_ns()}"  # a running TensorBoard only follows later names
        for figures in history:
            self.add(figures)

    def add(self, figures: dict[str, float]) -> None:
        # torch.utils.tensorboard takes far longer to import, and starts a thread.
        from tensorboard.compat.proto.event_pb2 import Event
        from tensorboard.summary.writer.record_writer import RecordWriter

        event = Event(wall_time=time.time(), step=int(figures["epoch"]))
        for name, value in figures.items():
            if name not in ("restart", "epoch"):
                event.summary.value.add(tag=name, simple_value=value)
        path = self._folder / f"restart-{figures['restart']}" / self._name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as stream:
                RecordWriter(stream).write(event.SerializeToString())
        except OSError as error:
            raise InputError(
                f"cannot be written ({error.strerror}); put that right and run again", path
            ) from None
