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
    result, reverse = open_dictionary(arguments), options["reverse"]
    way = -1 if reverse else 1

    def answer(words: list[str]) -> list[list[Row]]:
        return [[row_of(entry) for entry in found] for found in result.lookup_many(words, **options)]

    def missing(word: str) -> str:
        if isinstance(result, Alignment):
            own, other = (result.source, result.target)[::way]
            cause = f"is not among the {len(own.words):,} {own.language} words"
            opposite = other.language if other.index.find(word) is not None else None
        else:
            own_name, other_name = (result.source_lang, result.target_lang)[::way]
            cause = f"is not among the {own_name} words that have a translation"
            opposite = other_name if result.lookup(word, 1, reverse=not reverse) else None
        hint = f"; it is among the {opposite} words, so {'drop' if reverse else 'add'} --reverse"
        return f"{word!r} {cause}{hint if opposite else ''}"

    return answer_words(arguments, answer, COLUMNS, missing, {"verdict": result.verdict}, options["encoding"])
