from __future__ import annotations

import argparse
import sys

from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.errors import InputError
from lexbridge.files import read_lines
from lexbridge.options.server import KEY_VARIABLE, ServeOptions
from lexbridge.server import serve


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge serve DIR... [options]"
    parser.add_argument("folders", nargs="+", metavar="DIR", help="translators or alignments")
    keys = parser.add_mutually_exclusive_group()
    keys.add_argument(
        "--api-key",
        metavar="KEY",
        help=f"the key that clients must send; `ps` shows it, so prefer ${KEY_VARIABLE} or --api-key-file",
    )
    keys.add_argument("--api-key-file", metavar="FILE", help="keys that clients may send, one on each line")
    add_options(parser, ServeOptions)


def _keys(arguments: argparse.Namespace) -> list[str]:
    if arguments.api_key_file is not None:
        if keys := [key for line in read_lines(arguments.api_key_file) if (key := line.strip())]:
            return keys
        raise InputError("holds no key; write one on each line", arguments.api_key_file)
    return [] if arguments.api_key is None else [arguments.api_key]


def run(arguments: argparse.Namespace) -> int:
    def announce(url: str, directions: list[tuple[str, str]]) -> None:
        if arguments.json:
            show_json({"url": url, "directions": directions})
        else:
            say(f"Serving {', '.join(f'{source} to {target}' for source, target in directions)} at {url}")
        sys.stdout.flush()

    options = chosen_options(arguments, ServeOptions)
    serve(arguments.folders, api_keys=_keys(arguments), ready=announce, **options)
    return 0
