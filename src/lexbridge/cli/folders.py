"""The argument that names an alignment, for every command that uses one."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import lexbridge as lb

if TYPE_CHECKING:
    from lexbridge.alignment.model import Alignment


def add_folder(parser: argparse.ArgumentParser, help: str = "a result folder of align") -> None:
    parser.add_argument("folder", metavar="DIR", help=help)


def open_alignment(arguments: argparse.Namespace) -> Alignment:
    return lb.Alignment.load(arguments.folder)
