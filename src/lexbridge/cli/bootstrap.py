from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.align import show_judgement, status_of
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.options.bootstrap import MINUTES, BootstrapOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge bootstrap SRC_TEXT TGT_TEXT -o DIR [options]"
    parser.epilog = f"With no limit given, it takes at most {MINUTES} minutes."
    parser.add_argument("source", metavar="SRC_TEXT", help="raw text in one language")
    parser.add_argument("target", metavar="TGT_TEXT", help="raw text of the same kind in the other")
    add_output(parser, "DIR", "the result folder; the same command again resumes")
    parser.add_argument("--dictionary", metavar="FILE", help="known pairs of a source word and a translation")
    parser.add_argument("--parallel", metavar="CORPUS", nargs="+", help="translated sentences, however few")
    add_options(parser, BootstrapOptions)


def run(arguments: argparse.Namespace) -> int:
    given = {name: getattr(arguments, name) for name in ("dictionary", "parallel", "overwrite")}
    options = chosen_options(arguments, BootstrapOptions)
    result = lb.bootstrap(arguments.source, arguments.target, arguments.output, **given, **options)
    judgement, metrics = result.alignment.judgement, result.record["metrics"]
    if arguments.json:
        said = {"verdict": judgement.level, "evidence": judgement.evidence, "advice": judgement.advice}
        show_json({**said, **metrics, "inputs": result.record["inputs"], "output": arguments.output})
    else:
        languages = f"{result.source_lang} and {result.target_lang}"
        if judgement.level == "failed":
            say(f"Stopped, as the words of {languages} could not be aligned; see {arguments.output}")
        else:
            say(f"Learned {languages} in {metrics['seconds']:.0f} s, into {arguments.output}")
            say(f"Kept the stage that did best on held-out sentences: {metrics['kept']}")
        show_judgement(judgement)
    return status_of(result.alignment)
