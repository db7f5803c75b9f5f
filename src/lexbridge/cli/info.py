from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.display import show_facts, show_json
from lexbridge.options.corpus import InfoOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="vectors, a result folder, or a corpus: two line-aligned files, tables, or a folder of tables",
    )
    add_options(parser, InfoOptions)


def run(arguments: argparse.Namespace) -> int:
    facts = lb.info(arguments.paths, **chosen_options(arguments, InfoOptions))
    if arguments.json:
        show_json(facts)
    else:
        show_facts(facts)
    return 0
