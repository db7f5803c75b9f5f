"""Answering words from the command line or stdin, for `lookup` and `neighbors`."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from typing import Any

from lexbridge.cli.arguments import word_batches
from lexbridge.cli.display import show_json, show_rows, tell
from lexbridge.cli.main import BAD_INPUT

Row = Sequence[Any]


def add_words(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="WORD", nargs="*", default=[], help="default: one to a line, from stdin"
    )


def answer_words(
    arguments: argparse.Namespace,
    answer: Callable[[list[str]], list[list[Row]]],
    header: Sequence[str],
    missing: Callable[[str], str],
    facts: dict[str, Any],
    encoding: str,
) -> int:
    """Show each word's rows. Words without any are named, and it is an error only if no word has any."""
    results: list[dict[str, Any]] = []
    unknown, known = [], 0
    for words in word_batches(arguments.words, encoding):
        answers = answer(words)
        rows = [row for found in answers for row in found]
        known += len(rows)
        if arguments.json:
            results += [dict(zip(header, row, strict=True)) for row in rows]
        elif rows:
            show_rows(header, rows)
        for word in (word for word, found in zip(words, answers, strict=True) if not found):
            unknown.append(word)
            tell(missing(word))
    if arguments.json:
        show_json(facts | {"results": results, "unknown": unknown})
    return BAD_INPUT if unknown and not known else 0
