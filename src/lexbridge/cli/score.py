from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import lexbridge as lb
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.display import show_json, show_rows
from lexbridge.files import read_lines
from lexbridge.options.language_model import ScoreOptions

_LINES_AT_ONCE = 1000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a result folder of train-lm")
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="a sentence to a line (default: stdin)"
    )
    add_options(parser, ScoreOptions)


def _batches(file: str, encoding: str) -> Iterator[list[str]]:
    lines, size = (
        read_lines(file, encoding),
        1 if file == "-" and sys.stdin and sys.stdin.isatty() else _LINES_AT_ONCE,
    )
    return iter(lambda: list(islice(lines, size)), [])


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, ScoreOptions)
    model = lb.LanguageModel.load(arguments.folder)
    header = ("context", "word", "score") if options["next"] else ("sentence", "score", "log_rank", "words")
    results: list[dict[str, Any]] = []
    for lines in _batches(arguments.file, options["encoding"]):
        rows: list[tuple[Any, ...]]
        if options["next"]:
            rows = [
                (line, *word)
                for line, words in zip(lines, model.next_words(lines, **options), strict=True)
                for word in words
            ]
        else:
            rows = [(line, *score) for line, score in zip(lines, model.score(lines, **options), strict=True)]
        if arguments.json:
            results += [dict(zip(header, row, strict=True)) for row in rows]
        else:
            show_rows(header, [["" if value is None else value for value in row] for row in rows])
    if arguments.json:
        show_json({"results": results})
    return 0
