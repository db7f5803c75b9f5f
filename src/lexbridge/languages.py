"""Language tags, and language names from file names."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

_SUFFIXES = re.compile(r"(\.(vec|txt|bin|emb|w2v|safetensors|gz|bz2|xz))+$", re.IGNORECASE)


def language_of(origin: str | None, default: str) -> str:
    """The one two-letter part of a file's name, as in `cc.fr.300.vec`, or else the name."""
    name = _SUFFIXES.sub("", PurePosixPath((origin or "").replace("\\", "/").split("?")[0]).name)
    codes = [part for part in re.split(r"[._]", name) if re.fullmatch("[a-z]{2}", part) and part != "cc"]
    return codes[0] if len(codes) == 1 else name.strip("-") or default


def languages_of(source: str | None, target: str | None) -> tuple[str, str]:
    """Two different names for the sides, from their files' names if those tell them apart."""
    guessed = language_of(source, "source"), language_of(target, "target")
    return ("source", "target") if guessed[0] == guessed[1] else guessed


def subtags(tag: str) -> list[str]:
    """The parts of a tag such as `en-US`, `en_US` or `sr@latin`, in lower case."""
    return re.split(r"[-_@]", tag.strip().lower())


def same_language(a: str, b: str) -> bool:
    """Whether one tag is the other, or a narrower form of it: en-US matches en, but not en-GB."""
    short, long = sorted((subtags(a), subtags(b)), key=len)
    return short[0] == long[0] and set(short[1:]) <= set(long[1:])
