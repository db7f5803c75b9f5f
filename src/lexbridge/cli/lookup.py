from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from lexbridge.cli.answers import Row, add_words, answer_words
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.folders import WITH_WORDS, add_folder, open_dictionary
from lexbridge.dictionary.entries import COLUMNS
from lexbridge.options.alignment import LookupOptions

if TYPE_CHECKING:
    from lexbridge.dictionary import Entry


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, WITH_WORDS)
    add_words(parser)
    add_options(parser, LookupOptions)


def row_of(entry: Entry) -> Row:
    return (*entry[:-1], entry.origin)


def run(arguments: argparse.Namespace) -> int:
    from lexbridge.alignment.model import Alignment

    options = chosen_options(arguments, LookupOptions)
    result, reverse = open_dictionary(arguments, options["retrieval"]), options["reverse"]
    if isinstance(result, Alignment):
        sides = [(side.language, len(side.words)) for side in (result.source, result.target)]
    else:
        sides = [(side.name, len(side.frequent_words)) for side in (result.source, result.target)]
    (own, size), (other, _) = sides[:: -1 if reverse else 1]

    def answer(words: list[str]) -> list[list[Row]]:
        return [[row_of(entry) for entry in found] for found in result.lookup_many(words, **options)]

    def missing(word: str) -> str:
        opposite = bool(result.lookup(word, 1, reverse=not reverse))
        hint = f"; it is among the {other} words, so {'drop' if reverse else 'add'} --reverse"
        return f"{word!r} is not among the {size:,} {own} words{hint * opposite}"

    return answer_words(arguments, answer, COLUMNS, missing, {"verdict": result.verdict}, options["encoding"])
