"""Distinct names for the languages of one job, each safe as part of a folder's name."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any
from unicodedata import category, normalize

from lexbridge.errors import InputError
from lexbridge.languages import language_of

_LONGEST = 25  # two names of four-byte characters still fit in one file name


def named(inputs: Mapping[str, Any] | Iterable[Any]) -> dict[str, Any]:
    """Each input under the name that it was given, or else one from its file's name."""
    if isinstance(inputs, Mapping):
        items = [(normalize("NFC", str(name)), thing) for name, thing in inputs.items()]
    else:
        items = [] if isinstance(inputs, str | os.PathLike) else [_split(thing) for thing in inputs]
    if len(items) < 2:
        raise InputError("name the vectors of two languages or more")
    taken: set[str] = set()  # case-folded, as some file systems are
    for name in (name for name, _ in items if name):
        if name != _safe(name):
            rule = f"up to {_LONGEST} letters and digits, with . _ or - between them"
            raise InputError(f"{name!r} cannot name a language; use {rule}")
        if name.casefold() in taken:
            raise InputError(f"two languages are named {name!r}; give each its own name")
        taken.add(name.casefold())
    result = {}
    for name, thing in items:
        if not name:
            origin = (
                os.fspath(thing) if isinstance(thing, str | os.PathLike) else getattr(thing, "origin", "")
            )
            name = guess = _safe(language_of(origin, "")) or "language"
            numbers = count(2)
            while name.casefold() in taken:
                name = f"{guess}{next(numbers)}"
            taken.add(name.casefold())
        result[name] = thing
    return result


def _split(thing: Any) -> tuple[str, Any]:
    """NAME=PATH, unless the equals sign belongs to a file's name or a URL."""
    found = re.fullmatch(r"([^=/\\:]+)=(.+)", thing) if isinstance(thing, str) else None
    if found is None or os.path.exists(thing):  # noqa: PTH110 (Path.exists raises on overlong names)
        return "", thing
    return normalize("NFC", found[1]), found[2]


def _safe(name: str) -> str:
    kept = (c if category(c)[0] in "LMN" or c in "._-" else "_" for c in normalize("NFC", name))
    return "".join(kept)[:_LONGEST].strip("._-")


def require_language(name: str, languages: Iterable[str], flag: str, place: Path | str | None = None) -> str:
    """The name as the languages spell it."""
    known = {language.casefold(): language for language in languages}
    if (found := known.get(normalize("NFC", name).casefold())) is None:
        listed = ", ".join(known.values())
        raise InputError(f"{flag} names {name!r}, but the languages are {listed}", place)
    return found
