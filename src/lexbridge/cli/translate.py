from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import show_json, show_rows
from lexbridge.cli.folders import add_folder, add_glossary, open_translator
from lexbridge.errors import InputError
from lexbridge.files import read_lines
from lexbridge.options.translation import TranslateOptions
from lexbridge.progress import log

if TYPE_CHECKING:
    from lexbridge.translation.translator import Translator


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, "a result folder of train or bootstrap; one of align glosses word by word")
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="what to translate (default: stdin)"
    )
    add_output(parser, "FILE", "where to write (default: stdout)", default="-")
    parser.add_argument(
        "--format", choices=("text", "po", "xliff", "html"), help="of the file (default: by its suffix)"
    )
    add_glossary(parser)
    parser.add_argument(
        "--memory",
        metavar="CORPUS",
        nargs="+",
        help="translations that are used as they stand on an exact match",
    )
    parser.add_argument(
        "--n-best", metavar="N", type=int, help="print N translations of each line: line number, text, score"
    )
    add_options(parser, TranslateOptions)


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, TranslateOptions)
    translator = open_translator(arguments).using(**options)
    if arguments.n_best is not None or (arguments.json and arguments.output == "-"):
        return _list(translator, arguments, options["encoding"])
    passed = {name: getattr(arguments, name) for name in ("format", "memory", "overwrite", "glossary")}
    counts = translator.translate_file(arguments.file, arguments.output, **passed)
    if counts["left"]:
        log.warning("%s entries were left empty, as no translation fitted them", f"{counts['left']:,}")
    if arguments.json:
        show_json({**counts, "verdict": translator.verdict, "output": arguments.output})
    elif arguments.output != "-":
        made, recalled = counts["translated"], counts["from_memory"]
        log.info(
            "Wrote %s: %s translated, %s from the memory", arguments.output, f"{made:,}", f"{recalled:,}"
        )
    return 0


def _list(translator: Translator, arguments: argparse.Namespace, encoding: str) -> int:
    from lexbridge.documents import format_of
    from lexbridge.translation.files import arriving
    from lexbridge.translation.glossary import Glossary

    if (arguments.format or format_of(arguments.file) or "text") != "text" or arguments.memory:
        raise InputError("--n-best, and --json without -o, list lines of plain text, with no --memory")
    if arguments.output != "-":
        raise InputError("--n-best prints its list; leave out -o, and redirect it")
    glossary = Glossary.coerce(arguments.glossary, encoding) if arguments.glossary else None
    n = 1 if arguments.n_best is None else arguments.n_best
    if arguments.json:
        lists = translator.alternatives(read_lines(arguments.file, encoding), n, glossary=glossary)
        facts: dict[str, Any] = {
            "translations": [found[0].text for found in lists],
            "verdict": translator.verdict,
        }
        show_json(facts | {"n_best": [[each._asdict() for each in found] for found in lists]})
        return 0
    numbers: Iterator[int] = iter(range(1, sys.maxsize))
    for lines in arriving(arguments.file, encoding):
        numbered = zip(translator.alternatives(lines, n, glossary=glossary), numbers, strict=False)
        show_rows(("line", "translation", "score"), [(at, *each) for found, at in numbered for each in found])
        sys.stdout.flush()
    return 0
