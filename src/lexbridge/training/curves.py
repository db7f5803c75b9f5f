"""Figures for TensorBoard."""

from __future__ import annotations

import time
from collections.abc import Mapping
from pathlib import Path

from lexbridge.errors import InputError

_EVENTS = "events.out.tfevents.lexbridge"


class Curves:
    """Begins empty. A resumed run adds its saved history, so that steps which are done again appear once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "logs"
        for earlier in self._folder.rglob(f"{_EVENTS}*"):
            earlier.unlink()
        self._name = f"{_EVENTS}.{time.time_ns()}"  # a running TensorBoard only follows later names

    def add(self, step: int, figures: Mapping[str, float], run: str = "") -> None:
        # torch.utils.tensorboard takes far longer to import, and starts a thread.
        from tensorboard.compat.proto.event_pb2 import Event
        from tensorboard.summary.writer.record_writer import RecordWriter

        event = Event(wall_time=time.time(), step=step)
        for name, value in figures.items():
            event.summary.value.add(tag=name, simple_value=value)
        path = self._folder / run / self._name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as stream:
                RecordWriter(stream).write(event.SerializeToString())
        except OSError as error:
            message = f"cannot be written ({error.strerror}); put that right and run again"
            raise InputError(message, path) from None
