from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from lexbridge.cli.answers import Row, add_words, answer_words
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.folders import add_folder, open_alignment
from lexbridge.dictionary.entries import COLUMNS
from lexbridge.options.alignment import LookupOptions

if TYPE_CHECKING:
    from lexbridge.dictionary import Entry


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser)
    add_words(parser)
    add_options(parser, LookupOptions)


def row_of(entry: Entry) -> Row:
    return (*entry[:-1], entry.origin)


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, LookupOptions)
    alignment = open_alignment(arguments)
    own, other = (alignment.source, alignment.target)[:: -1 if options["reverse"] else 1]

    def answer(words: list[str]) -> list[list[Row]]:
        return [[row_of(entry) for entry in found] for found in alignment.lookup_many(words, **options)]

    def missing(word: str) -> str:
        switch = "drop" if options["reverse"] else "add"
        hint = (
            ""
            if other.index.find(word) is None
            else f"; it is among the {other.language} words, so {switch} --reverse"
        )
        return f"{word!r} is not among the {len(own.words):,} {own.language} words{hint}"

    return answer_words(
        arguments, answer, COLUMNS, missing, {"verdict": alignment.verdict}, options["encoding"]
    )
