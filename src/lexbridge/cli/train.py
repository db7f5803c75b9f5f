from __future__ import annotations

import argparse

import lexbridge as lb
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.cli.prepare import add_corpus
from lexbridge.options.translation import TranslatorOptions
from lexbridge.training.launch import is_first


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge train CORPUS... -o DIR [options]"
    add_corpus(parser)
    add_output(parser, "DIR", "the result folder; the same command again resumes")
    parser.add_argument(
        "--valid", metavar="CORPUS", nargs="+", help="pairs that choose the best model (default: held out)"
    )
    parser.add_argument("--init", metavar="DIR", help="fine-tune this translator")
    for side, fate in (("source", "which stay fixed"), ("target", "which are trained further")):
        parser.add_argument(
            f"--{side}-vectors", metavar="VECTORS", help=f"word vectors to start from, {fate}"
        )
    add_options(parser, TranslatorOptions)


def run(arguments: argparse.Namespace) -> int:
    names = ("valid", "init", "source_vectors", "target_vectors", "overwrite")
    translator = lb.train(
        arguments.corpus,
        arguments.output,
        **{name: getattr(arguments, name) for name in names},
        **chosen_options(arguments, TranslatorOptions),
    )
    if not is_first():
        return 0
    metrics, inputs = translator.record["metrics"], translator.record["inputs"]
    if arguments.json:
        show_json({**metrics, **inputs, "output": arguments.output})
        return 0
    if not metrics["steps"]:
        say(f"Wrote an untrained model into {arguments.output}; run again with a larger budget to train it")
        return 0
    languages = f"{translator.source_lang} to {translator.target_lang}"
    say(f"Trained {languages} on {inputs['pairs']:,} pairs, into {arguments.output}")
    if metrics["best_step"] != metrics["steps"]:
        say(f"It was at its best after {metrics['best_step']:,} updates, and those weights are kept")
    if "bleu" in metrics:
        say(f"Validation BLEU {metrics['bleu']:.1f}, by greedy search")
        if metrics["bleu"] < 10:
            say("That is too low to be of much use: it needs more pairs, or more time if it was still rising")
    return 0
