from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.convert import show_written
from lexbridge.options.embedding import EmbedOptions


def add_texts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", metavar="TEXT", nargs="+", help="files, URLs, or - for stdin")
    parser.add_argument(
        "--vocabulary", metavar="FILE", help="the words to learn, one to a line, frequent first"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge embed TEXT... -o VECTORS [options]"
    add_texts(parser)
    add_output(parser, "VECTORS", "a name that ends in .vec, .txt, .bin or .safetensors")
    add_options(parser, EmbedOptions)


def run(arguments: argparse.Namespace) -> int:
    options, output = chosen_options(arguments, EmbedOptions), arguments.output
    vectors = lb.embed(
        arguments.texts, output, vocabulary=arguments.vocabulary, overwrite=arguments.overwrite, **options
    )
    show_written(vectors, output, arguments.json)
    return 0
