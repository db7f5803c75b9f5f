from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge import results
from lexbridge.cli.arguments import add_output
from lexbridge.cli.display import say, show_json
from lexbridge.cli.folders import add_folder, open_alignment, open_translator
from lexbridge.errors import InputError
from lexbridge.vectors import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, "a result folder")
    add_output(parser, "OUT", "a folder; for a language model's vectors, a file")
    parser.add_argument(
        "--format", choices=FORMATS, help="of the vectors (default: text, or by the file's suffix)"
    )
    parser.add_argument("--int8", action="store_true", help="translator: store weights in 8 bits")
    parser.add_argument("--reverse", action="store_true", help="translator: the direction from the target")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")


def run(arguments: argparse.Namespace) -> int:
    facts, kind = {}, results.kind_of(arguments.folder)
    if kind == results.TRANSLATOR or (kind == results.BOOTSTRAP and not arguments.format):
        if arguments.format:
            raise InputError("--format is that of vectors, and a translator is written for CTranslate2")
        translator = open_translator(arguments).using(reverse=arguments.reverse)
        files = translator.export(arguments.output, arguments.int8, arguments.overwrite)
    elif arguments.int8 or arguments.reverse:
        raise InputError("--int8 and --reverse need a translator", arguments.folder)
    elif kind == results.LANGUAGE_MODEL:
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
