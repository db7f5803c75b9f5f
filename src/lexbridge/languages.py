"""Language names from file names."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

_SUFFIXES = re.compile(r"(\.(vec|txt|bin|emb|w2v|safetensors|gz|bz2|xz))+$", re.IGNORECASE)


def language_of(origin: str | None, default: str) -> str:
    """The one two-letter part of a file's name, as in `cc.fr.300.vec`, or else the name."""
    name = _SUFFIXES.sub("", PurePosixPath((origin or "").replace("\\", "/").split("?")[0]).name)
    codes = [part for part in re.split(r"[._]", name) if re.fullmatch("[a-z]{2}", part) and part != "cc"]
    return codes[0] if len(codes) == 1 else name.strip("-") or default
