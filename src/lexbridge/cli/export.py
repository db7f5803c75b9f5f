from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.arguments import add_output
from lexbridge.cli.display import say, show_json
from lexbridge.cli.folders import add_folder, open_alignment
from lexbridge.vectors import FORMATS
from lexbridge.workflows.loading import holds_a_language_model


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, "a result folder")
    add_output(parser, "OUT", "a folder for an alignment's vectors and maps; a file for a language model's")
    parser.add_argument(
        "--format", choices=FORMATS, help="of the vectors (default: text, or by the file's suffix)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")


def run(arguments: argparse.Namespace) -> int:
    facts = {}
    if holds_a_language_model(arguments.folder):
        files = lb.LanguageModel.load(arguments.folder).export(
            arguments.output, arguments.format, arguments.overwrite
        )
    else:
        alignment = open_alignment(arguments)
        files = alignment.export(arguments.output, arguments.format or "text", arguments.overwrite)
        facts["verdict"] = alignment.verdict
    if arguments.json:
        show_json({**facts, "files": list(map(str, files))})
    else:
        for file in files:
            say(str(file))
    return 0
