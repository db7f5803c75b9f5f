from __future__ import annotations

import argparse

from lexbridge.cli.arguments import add_output
from lexbridge.cli.display import say, show_json
from lexbridge.cli.folders import add_folder, open_alignment
from lexbridge.vectors import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser)
    add_output(parser, "OUT", "the folder for the vectors and the maps")
    parser.add_argument("--format", choices=FORMATS, default="text", help="of the vectors (default: text)")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")


def run(arguments: argparse.Namespace) -> int:
    alignment = open_alignment(arguments)
    files = [str(path) for path in alignment.export(arguments.output, arguments.format, arguments.overwrite)]
    if arguments.json:
        show_json({"verdict": alignment.verdict, "files": files})
    else:
        for file in files:
            say(file)
    return 0
