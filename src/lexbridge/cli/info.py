from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.display import show_facts, show_json
from lexbridge.options.vectors import ReadOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="vectors or a result folder")
    add_options(parser, ReadOptions)


def run(arguments: argparse.Namespace) -> int:
    facts = lb.info(arguments.path, **chosen_options(arguments, ReadOptions))
    if arguments.json:
        show_json(facts)
    else:
        show_facts(facts)
    return 0
