"""Options for reading, filtering and splitting parallel text."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lexbridge.errors import InputError
from lexbridge.options.base import TextOptions, flag_of, option
from lexbridge.options.vectors import ReadOptions

_SIZE = "pairs held out for {}: below 1 a share, otherwise a count (default: 5%, and at most 1,000)"


@dataclass(frozen=True, kw_only=True)
class CorpusFileOptions(TextOptions):
    source_lang: str | None = option(
        None, "language to translate from (default: what the file or its name says)", group="corpus"
    )
    target_lang: str | None = option(
        None, "language to translate into (default: what the file or its name says)", group="corpus"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("source_lang", "target_lang"):
            if (value := getattr(self, name)) is not None and not value.strip():
                raise InputError(f"{flag_of(name)} is empty; give a code such as fr or pt-BR")


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(CorpusFileOptions):
    min_length: int = option(1, "drop a pair with fewer words on either side", low=1, group="corpus")
    max_length: int = option(
        400, "drop a pair with more words on either side; 0 for no limit", low=0, group="corpus"
    )
    max_ratio: float = option(
        9.0,
        "drop a pair if one side has more than this many times the other's words; 0 for no limit",
        low=0,
        group="corpus",
    )
    source_pattern: str | None = option(
        None, "keep only pairs whose source holds a match of this regular expression", group="corpus"
    )
    target_pattern: str | None = option(None, "the same for the target", group="corpus")
    keep_match: bool = option(False, "cut each side down to what its pattern matched", group="corpus")
    valid_size: float | None = option(None, _SIZE.format("validation"), low=0, group="corpus")

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 < self.max_length < self.min_length:
            raise InputError(f"--min-length is above --max-length, {self.max_length}; raise that too")
        if 0 < self.max_ratio < 1:
            raise InputError("--max-ratio is the longer side over the shorter; give at least 1, or 0")
        if self.keep_match and not (self.source_pattern or self.target_pattern):
            raise InputError("--keep-match needs a pattern; add --source-pattern or --target-pattern")
        for name in ("source_pattern", "target_pattern"):
            try:
                re.compile(getattr(self, name) or "")
            except (re.error, OverflowError) as error:
                remedy = "put a backslash before a character that is meant literally"
                raise InputError(f"{flag_of(name)} is not a regular expression ({error}); {remedy}") from None
        _require_share_or_count("valid_size", self.valid_size)


@dataclass(frozen=True, kw_only=True)
class PrepareOptions(CorpusOptions):
    test_size: float | None = option(None, _SIZE.format("testing"), low=0, group="corpus")
    seed: int = option(0, "seed of the split", low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_share_or_count("test_size", self.test_size)


@dataclass(frozen=True, kw_only=True)
class InfoOptions(CorpusFileOptions, ReadOptions):
    """`info` reads vectors and corpora alike."""


def _require_share_or_count(name: str, size: float | None) -> None:
    if size is not None and size > 1 and size % 1:
        raise InputError(f"{flag_of(name)} must be a share below 1 or a whole number of pairs, not {size}")
