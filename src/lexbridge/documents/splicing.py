"""Changing a few places in a text, and nothing else."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` after edits that do not overlap. Insertions at one place keep their order."""
    parts = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*parts, text[start:end]])


def newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
