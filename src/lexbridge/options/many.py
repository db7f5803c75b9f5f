"""Options of `align-all`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, cast

from lexbridge.errors import InputError
from lexbridge.options.alignment import AlignOptions
from lexbridge.options.base import option

_NAMING = "not for align-all; name a language as NAME=PATH"
_MAY_CHANGE = ("device", "threads", "seed")


@dataclass(frozen=True, kw_only=True)
class AlignAllOptions(AlignOptions):
    jobs: int | None = option(
        None, "alignments to run at once (default: what the cores and the memory allow)", low=1
    )
    seeds: int = option(1, "runs of each pair, with seeds that count up from --seed", low=1, high=1000)
    hub: str | None = option(None, "align every language with this one only, and put all in one space")
    threads: int | None = option(
        None,
        "CPU threads of all jobs together (default: all cores); on Ray, of each job (default: 1)",
        low=1,
        high=1024,
        group="computing",
    )
    source_lang: str | None = option(None, _NAMING)
    target_lang: str | None = option(None, _NAMING)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.source_lang is not None or self.target_lang is not None:
            raise InputError(f"--source-lang and --target-lang are {_NAMING}")
        if self.method == "procrustes" and not self.spelling:
            raise InputError("--method procrustes learns from words spelled alike; drop --no-spelling")

    @classmethod
    def resolve(cls, values: Mapping[str, Any]) -> AlignAllOptions:
        return cast(AlignAllOptions, super().resolve(values))


def decisive(recorded: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the recorded options that every run in one folder must share, as keywords for `align`."""
    names = (declared.name for declared in fields(AlignOptions) if declared.name not in _MAY_CHANGE)
    return {name: recorded[name] for name in names if name in recorded}
