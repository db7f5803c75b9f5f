from __future__ import annotations

import argparse
from pathlib import Path

import lexbridge as lb
from lexbridge import results
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.options.corpus import PrepareOptions


def add_corpus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        metavar="CORPUS",
        nargs="+",
        help="two line-aligned files (source, then target); or TSV, CSV, JSON Lines, TMX, PO or XLIFF files; "
        "or a folder of those; or a folder that prepare wrote",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge prepare CORPUS... -o DIR [options]"
    add_corpus(parser)
    add_output(parser, "DIR", "the folder for the training, validation and test pairs")
    add_options(parser, PrepareOptions)


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, PrepareOptions)
    facts = lb.prepare(arguments.corpus, arguments.output, overwrite=arguments.overwrite, **options).summary()
    files = {
        split: [str(Path(arguments.output, name)) for name in names]
        for split, names in results.read_manifest(arguments.output)["files"].items()
    }
    if arguments.json:
        show_json({**facts, "files": files, "output": arguments.output})
        return 0
    direction = f"{facts['source_lang'] or 'source'} to {facts['target_lang'] or 'target'}"
    say(f"Kept {facts['pairs']:,} pairs, {direction}, in {arguments.output}")
    for split, paths in files.items():
        say(f"{facts[split]:>11,} {split:<5}  {' '.join(paths)}")
    for reason, count in facts["dropped"].items():
        say(f"{count:>11,} dropped: {reason}")
    return 0
