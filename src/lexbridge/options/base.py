"""An option is one documented dataclass field; its flag, help, TOML key and saved record derive from it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import Field, asdict, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

from lexbridge.errors import InputError

_KINDS: dict[str, type] = {"bool": bool, "int": int, "float": float, "str": str}
_KIND_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class Spec(NamedTuple):
    help: str
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    group: str = "options"


def option(default: Any, help: str, **limits: Any) -> Any:
    """A field annotated `bool`, `int`, `float` or `str`, with `| None` where None is the default."""
    return field(default=default, metadata={"spec": Spec(help, **limits)})


def spec_of(declared: Field[Any]) -> Spec:
    spec: Spec = declared.metadata["spec"]
    return spec


def kind_of(declared: Field[Any]) -> type:
    return _KINDS[str(declared.type).removesuffix(" | None")]


def flag_of(name: str) -> str:
    return f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")


def _checked(declared: Field[Any], value: Any) -> Any:
    if value is None and declared.default is None:
        return None
    kind, spec, flag = kind_of(declared), spec_of(declared), flag_of(declared.name)
    fits = isinstance(value, Integral if kind is int else Real if kind is float else kind)
    if not fits or isinstance(value, bool) != (kind is bool) or (kind is float and not math.isfinite(value)):
        raise InputError(f"{flag} must be {_KIND_NAMES[kind]}, not {value!r}")
    if spec.choices and value not in spec.choices:
        raise InputError(f"{flag} must be one of {', '.join(spec.choices)}, not {value!r}")
    if spec.low is not None and value < spec.low:
        raise InputError(f"{flag} must be at least {spec.low:,}, not {value}")
    if spec.high is not None and value > spec.high:
        raise InputError(f"{flag} must be at most {spec.high:,}, not {value}")
    return kind(value)


@dataclass(frozen=True, kw_only=True)
class Options:
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(self, declared.name, _checked(declared, getattr(self, declared.name)))

    @classmethod
    def resolve(cls, values: Mapping[str, Any]) -> Self:
        """The defaults, then the preset that `values` names, then `values`."""
        names = [declared.name for declared in fields(cls)]
        if unknown := [name for name in values if name not in names]:
            from difflib import get_close_matches

            close = ", ".join(get_close_matches(unknown[0], names))
            remedy = f"try {close}" if close else "the command's --help lists them"
            raise InputError(f"there is no option {unknown[0]!r}; {remedy}")
        return cls(**{**cls.PRESETS.get(str(values.get("preset")), {}), **values})

    def record(self) -> dict[str, Any]:
        """The options that have a value, for JSON or TOML."""
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class ComputeOptions(Options):
    device: str = option("auto", "auto, cpu, cuda or cuda:N", group="computing")
    threads: int | None = option(
        None, "CPU threads (default: all cores)", low=1, high=1024, group="computing"
    )
    seed: int = option(0, "seed of every random choice", low=0, group="computing")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"auto|cpu|cuda(:(0|[1-9][0-9]?))?", self.device):
            raise InputError(f"--device must be auto, cpu, cuda or cuda:N, not {self.device!r}")


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    encoding: str = option("utf-8-sig", "encoding of the text files that are read")
