"""What a resumed run must share with the first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from lexbridge.errors import InputError
from lexbridge.options.base import flag_of
from lexbridge.options.training import TrainOptions

AFRESH = "start afresh with --overwrite"
_MAY_CHANGE = {"epochs", "steps", "minutes", "validate_every", "device", "threads"}


def fixed_options(options: TrainOptions, *also_free: str) -> dict[str, Any]:
    """The options that a resumed run may not change."""
    free = _MAY_CHANGE.union(also_free)
    return {flag_of(f.name): getattr(options, f.name) for f in fields(options) if f.name not in free}


def require_same_run(
    before: Mapping[str, Any], now: Mapping[str, Any], place: Path, also_changed: Sequence[str] = ()
) -> None:
    changed = [
        f"{name} (was {before.get(name)}, now {value})" if name.startswith("-") else name
        for name, value in now.items()
        if before.get(name) != value
    ]
    changed += also_changed
    if changed:
        message = f"cannot resume, as these have changed: {', '.join(changed)}; change them back, or {AFRESH}"
        raise InputError(message, place)
