"""The argument that names an alignment, for every command that uses one."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexbridge.alignment.model import Alignment


def add_folder(parser: argparse.ArgumentParser, help: str = "a result folder of align or align-all") -> None:
    parser.add_argument("folder", metavar="DIR", help=help)
    for flag, side in (("--from", "source"), ("--to", "target")):
        parser.add_argument(
            flag,
            f"--{side}-lang",
            dest=f"{side}_lang",
            metavar="NAME",
            help=f"the {side} language, of several",
        )


def open_alignment(arguments: argparse.Namespace) -> Alignment:
    from lexbridge.workflows.loading import load_pair

    return load_pair(arguments.folder, arguments.source_lang, arguments.target_lang)
