from __future__ import annotations

import argparse
from collections.abc import Mapping
from typing import Any

import lexbridge as lb
from lexbridge.cli.arguments import add_options, add_output, chosen_options
from lexbridge.cli.display import say, show_json
from lexbridge.cli.embed import add_texts
from lexbridge.options.language_model import LanguageModelOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexbridge train-lm TEXT... -o DIR [options]"
    add_texts(parser)
    add_output(parser, "DIR", "the result folder; the same command again resumes")
    parser.add_argument(
        "--valid", metavar="FILE", help="text that chooses the best model (default: the last lines)"
    )
    parser.add_argument("--test", metavar="FILE", help="text that is only scored")
    add_options(parser, LanguageModelOptions)


def log_rank_line(figures: Mapping[str, Any]) -> str:
    return (
        f"Log-rank {figures['log_rank']:.3f}; frequency order alone has {figures['frequency_log_rank']:.3f}"
    )


def run(arguments: argparse.Namespace) -> int:
    files = {name: getattr(arguments, name) for name in ("valid", "test", "vocabulary", "overwrite")}
    model = lb.train_lm(
        arguments.texts, arguments.output, **files, **chosen_options(arguments, LanguageModelOptions)
    )
    if not (metrics := model.record.get("metrics")):
        return 0  # under torchrun, only the first process has a result
    if arguments.json:
        show_json({**metrics, "words": len(model.words), "output": arguments.output})
    else:
        work = f"{metrics['steps']:,} updates on {metrics['windows_seen']:,} windows"
        say(f"Trained a model of {len(model.words):,} words with {work}, into {arguments.output}")
        if metrics["best_step"] != metrics["steps"]:
            say(f"It was at its best after {metrics['best_step']:,} updates, and those weights are kept")
        say(f"{log_rank_line(metrics)}, on the {metrics['scored_on']} text")
    return 0
