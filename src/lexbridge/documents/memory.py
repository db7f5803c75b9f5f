"""A translation memory: exact matches, in NFC and apart from white space at the ends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from unicodedata import normalize


def as_memory(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of two translations of a sentence, the later is taken to be the correction."""
    return {_key(source): target.strip() for source, target in pairs}


def recall(text: str, memory: Mapping[str, str] | None) -> str | None:
    """The translation that a result of `as_memory` has for `text`, in the white space around `text`."""
    found = memory.get(_key(text)) if memory else None
    return text.replace(text.strip(), found, 1) if found else None


def _key(text: str) -> str:
    return normalize("NFC", text.strip())
