from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.cli.folders import add_folder, open_alignment
from lexbridge.errors import InputError
from lexbridge.options.report import ReportOptions


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, "a result folder")
    parser.add_argument("listed", metavar="REFERENCE", nargs="?", help="the same as --reference")
    add_output(parser, "FILE.html", "the page to write")
    parser.add_argument("--reference", metavar="DICTIONARY", help="add scores against this dictionary")
    add_options(parser, ReportOptions)


def run(arguments: argparse.Namespace) -> int:
    options, output = chosen_options(arguments, ReportOptions), arguments.output
    if arguments.listed is not None and arguments.reference is not None:
        raise InputError("two references are named; give one, after the folder or with --reference")
    reference = arguments.reference if arguments.listed is None else arguments.listed
    result = open_alignment(arguments) if arguments.source_lang or arguments.target_lang else arguments.folder
    facts = lb.report(result, output, reference, overwrite=arguments.overwrite, **options)
    if output in ("-", "/dev/stdout"):
        return 0
    if arguments.json:
        show_json(facts | {"output": output})
    else:
        say(f"Wrote {output}")
    return 0
