from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import lexbridge as lb
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json, show_table, tell
from lexbridge.cli.main import BAD_INPUT, FAILED_ALIGNMENT
from lexbridge.options.many import AlignAllOptions

if TYPE_CHECKING:
    from lexbridge.workflows.alignment_set import AlignmentSet
    from lexbridge.workflows.runs import Cell


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge align-all VECTORS... -o DIR [options]"
    parser.add_argument("vectors", metavar="VECTORS", nargs="+", help="of each language: PATH or NAME=PATH")
    add_output(parser, "DIR", "the result folder; the runs that it already holds are kept")
    parser.add_argument("--references", metavar="FOLDER", help="dictionaries to score on, such as en-fr.txt")
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        nargs="?",
        const="auto",
        help="run on a Ray cluster (default: the one in RAY_ADDRESS, or the one running here)",
    )
    add_options(parser, AlignAllOptions)


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, AlignAllOptions)
    found = lb.align_all(
        arguments.vectors,
        arguments.output,
        references=arguments.references,
        ray=arguments.ray,
        overwrite=arguments.overwrite,
        **options,
    )
    if arguments.json:
        show_json(found.record() | {"output": arguments.output})
    else:
        _show(found, arguments.output)
    if crashed := sum(each.error is not None for each in found.runs):
        tell(f"{crashed} of {len(found.runs)} runs crashed; the same command tries those again")
        return BAD_INPUT
    return FAILED_ALIGNMENT if all(each.verdict == "failed" for each in found.runs) else 0


def _text(cell: Cell | None) -> str:
    if cell is None:
        return "-"
    agreement = "" if cell.agreement is None else f" {cell.agreement:.0f}%"
    return cell.verdict + agreement + ("" if cell.p_at_1 is None else f", P@1 {cell.p_at_1:.1f}")


def _show(found: AlignmentSet, folder: str) -> None:
    names, cells = found.languages, {(cell.source, cell.target): cell for cell in found.matrix()}
    show_table(["from \\ to", *names], ([a, *(_text(cells.get((a, b))) for b in names)] for a in names))
    say()
    whose = "each pair's best seed" if found.hub is None else f"each pair's weaker alignment with {found.hub}"
    say(f"The verdict and the agreement of {whose}. Every run is in {folder}.")
