"""What every reader gives: the same text in several languages, and what the file says of those."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Languages = tuple[str | None, str | None]

BLANK, NO_LANGUAGE = "blank side", "no such language"
FUZZY, OBSOLETE, UNTRANSLATED, UNREVIEWED = "fuzzy", "obsolete", "untranslated", "needs review"


class Layout(NamedTuple):
    """The language of each text of a unit, the file's own source first; None where nothing says."""

    origin: str
    languages: tuple[str | None, ...]
    guessed: tuple[int, ...] = ()  # places known only from a name or a custom, which options overrule


# A layout with its texts, or the reason why an entry is skipped.
Units = Iterator[tuple[Layout, Sequence[str]] | str]
