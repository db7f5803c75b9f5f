from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.answers import Row, add_words, answer_words
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.options.vectors import NeighborOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vectors", metavar="VECTORS", help="a file, a URL or hf:OWNER/MODEL")
    add_words(parser)
    add_options(parser, NeighborOptions)


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, NeighborOptions)
    vectors = lb.Vectors.load(arguments.vectors, options.get("max_words"), options["encoding"])

    def answer(words: list[str]) -> list[list[Row]]:
        answers = zip(words, lb.neighbors(vectors, words, **options), strict=True)
        return [[(word, *near) for near in found] for word, found in answers]

    def missing(word: str) -> str:
        return f"{word!r} is not among the {len(vectors):,} words, or its vector is all zeros"

    return answer_words(arguments, answer, ("word", "neighbor", "cosine"), missing, {}, options["encoding"])
