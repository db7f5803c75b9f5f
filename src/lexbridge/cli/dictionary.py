from __future__ import annotations

import argparse
import sys

from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json, show_table
from lexbridge.cli.folders import WITH_WORDS, add_folder, open_dictionary
from lexbridge.cli.lookup import row_of
from lexbridge.dictionary.entries import COLUMNS, FORMATS, format_of, write_entries
from lexbridge.files import atomic_write, require_absent
from lexbridge.options.alignment import DictionaryOptions
from lexbridge.visible import visible


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, WITH_WORDS)
    add_output(parser, "FILE", "where to write it (default: stdout)", default="-")
    parser.add_argument("--format", choices=FORMATS, help="default: by the file's suffix, or else tsv")
    add_options(parser, DictionaryOptions)


def run(arguments: argparse.Namespace) -> int:
    options, output = chosen_options(arguments, DictionaryOptions), arguments.output
    format, printed = format_of(output, arguments.format), output in ("-", "/dev/stdout")
    require_absent(output, arguments.overwrite)
    result = open_dictionary(arguments)
    entries = result.dictionary(**options)
    if output == "-" and arguments.json:
        results = [dict(zip(COLUMNS, row_of(entry), strict=True)) for entry in entries]
        show_json({"verdict": result.verdict, "entries": len(results), "results": results})
    elif output == "-" and sys.stdout.isatty() and not arguments.format:
        show_table(COLUMNS, map(row_of, entries))
    else:
        if printed and sys.stdout.isatty():
            entries = (e._replace(word=visible(e.word), translation=visible(e.translation)) for e in entries)
        with atomic_write(output) as stream:
            count = write_entries(entries, stream, format)
        if arguments.json:
            show_json({"verdict": result.verdict, "entries": count, "output": output})
        elif not printed:
            say(f"Wrote {count:,} entries to {output}")
    return 0
