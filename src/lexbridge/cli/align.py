from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import lexbridge as lb
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.cli.main import FAILED_ALIGNMENT
from lexbridge.options.alignment import AlignOptions

if TYPE_CHECKING:
    from lexbridge.alignment.model import Alignment
    from lexbridge.alignment.verdict import Verdict


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge align SRC TGT -o DIR [options]"
    parser.add_argument("source", metavar="SRC", help="vectors: a file, a URL or hf:OWNER/MODEL")
    parser.add_argument("target", metavar="TGT", help="vectors of the other language")
    add_output(parser, "DIR", "the result folder")
    parser.add_argument("--dictionary", metavar="FILE", help="known pairs of a source word and a translation")
    parser.add_argument("--monitor", metavar="FILE", help="adversarial: a dictionary to log precision on")
    parser.add_argument("--init", metavar="DIR", help="adversarial: start from this alignment's map")
    add_options(parser, AlignOptions)


def run(arguments: argparse.Namespace) -> int:
    options = chosen_options(arguments, AlignOptions)
    alignment = lb.align(
        arguments.source,
        arguments.target,
        arguments.dictionary,
        output=arguments.output,
        overwrite=arguments.overwrite,
        monitor=arguments.monitor,
        init=arguments.init,
        **options,
    )
    if arguments.json:
        show_json(summary(alignment, arguments.output))
    else:
        show_verdict(alignment, arguments.output)
    return status_of(alignment)


def status_of(alignment: Alignment) -> int:
    return FAILED_ALIGNMENT if alignment.verdict == "failed" else 0


def summary(alignment: Alignment, folder: str) -> dict[str, object]:
    judgement, record = alignment.judgement, alignment.record
    said = {"verdict": judgement.level, "evidence": judgement.evidence, "advice": judgement.advice}
    return {**said, **record["metrics"], "inputs": record["inputs"], "output": folder}


def show_verdict(alignment: Alignment, folder: str) -> None:
    sides = " with ".join(
        f"{len(s.words):,} {s.language} words" for s in (alignment.source, alignment.target)
    )
    say(f"Aligned {sides} in {alignment.record['metrics']['seconds']:.1f} s, into {folder}")
    show_judgement(alignment.judgement)


def show_judgement(judgement: Verdict) -> None:
    say(f"Verdict: {judgement.level}")
    for line in judgement.evidence:
        say(f"  {line}")
    if judgement.advice:
        say("What to try:")
        for line in judgement.advice:
            say(f"  - {line}")
