"""The argument that names a result, for every command that uses one."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from lexbridge import results

if TYPE_CHECKING:
    from lexbridge.alignment.model import Alignment
    from lexbridge.translation.translator import Translator

WITH_WORDS = "a result folder of align, align-all, train or bootstrap"


def add_folder(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("folder", metavar="DIR", help=help)
    for flag, side in (("--from", "source"), ("--to", "target")):
        parser.add_argument(
            flag,
            f"--{side}-lang",
            dest=f"{side}_lang",
            metavar="NAME",
            help=f"the {side} language, of several",
        )


def add_glossary(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--glossary", metavar="FILE", help="terms, with the translations that they must get")


def open_translator(arguments: argparse.Namespace) -> Translator:
    from lexbridge.workflows.translators import load_translator

    return load_translator(arguments.folder, arguments.source_lang, arguments.target_lang)


def open_dictionary(arguments: argparse.Namespace) -> Alignment | Translator:
    """An alignment, or a trained translator for the word translations that were counted in its corpus."""
    from lexbridge.workflows.loading import ALIGNED

    if results.read_manifest(arguments.folder, results.TRANSLATOR, *ALIGNED)["kind"] != results.TRANSLATOR:
        return open_alignment(arguments)
    return open_translator(arguments)


def open_alignment(arguments: argparse.Namespace) -> Alignment:
    from lexbridge.workflows.loading import load_pair

    return load_pair(arguments.folder, arguments.source_lang, arguments.target_lang)
