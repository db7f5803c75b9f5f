from __future__ import annotations

import argparse
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import lexbridge as lb
from lexbridge import results
from lexbridge.cli.arguments import add_options, chosen_options
from lexbridge.cli.display import say, show_json, show_rows
from lexbridge.cli.folders import add_folder, add_glossary, open_alignment, open_translator
from lexbridge.cli.train_lm import log_rank_line
from lexbridge.errors import InputError
from lexbridge.files import require_absent
from lexbridge.options.alignment import EvaluateOptions
from lexbridge.options.base import flag_of
from lexbridge.options.language_model import RankOptions
from lexbridge.options.translation import BleuOptions

if TYPE_CHECKING:
    from lexbridge.alignment.evaluation import Scores
    from lexbridge.alignment.similarity import Correlation

_ERROR_COLUMNS = ("word", "prediction", "expected", "rank")


@dataclass(frozen=True, kw_only=True)
class _AnyOptions(BleuOptions, RankOptions, EvaluateOptions):
    pass


def configure(parser: argparse.ArgumentParser) -> None:
    add_folder(parser, "a result folder; with --similarity, vectors too")
    parser.add_argument(
        "references",
        metavar="REFERENCE",
        nargs="*",
        default=[],
        help="dictionaries; texts for a language model; a parallel corpus for a translator",
    )
    add_glossary(parser)
    parser.add_argument(
        "--as",
        dest="kind",
        choices=("corpus", "dictionary"),
        help="what the reference is (default: by its content)",
    )
    parser.add_argument("--similarity", metavar="FILE", help="correlate cosines with these ratings")
    parser.add_argument("--errors", action="store_true", help="list the words that were translated wrongly")
    parser.add_argument(
        "--details", metavar="FILE", help="language model: write each window's rank and best words"
    )
    add_options(parser, _AnyOptions)


def run(arguments: argparse.Namespace) -> int:
    from lexbridge.corpus.telling import is_parallel_text
    from lexbridge.workflows.loading import is_folder

    kind = results.kind_of(arguments.folder)
    if kind == results.LANGUAGE_MODEL:
        return _rank(arguments)
    encoding = getattr(arguments, "encoding", "utf-8-sig")
    told = arguments.kind or ("corpus" if kind == results.TRANSLATOR else None)
    if told == "corpus" or (kind and not told and is_parallel_text(arguments.references, encoding)):
        return _bleu(arguments)
    _refuse(arguments, ["glossary", "beam", "engine"], "a parallel corpus")
    _refuse(arguments, ["details", "test_windows"], "a language model")
    options = chosen_options(arguments, EvaluateOptions)
    if not arguments.references and not arguments.similarity:
        raise InputError("name a reference dictionary, or ratings with --similarity")
    facts: dict[str, Any] = {}
    scores = correlation = None
    if arguments.references or is_folder(arguments.folder):
        alignment = open_alignment(arguments)
        facts["verdict"] = alignment.verdict
        if arguments.references:
            scores = alignment.evaluate(_joined(arguments.references, options["encoding"]), **options)
        if arguments.similarity:
            correlation = alignment.evaluate_similarity(arguments.similarity, options["encoding"])
    else:
        correlation = lb.evaluate_similarity(arguments.folder, arguments.similarity, options["encoding"])
    errors = (
        [(e.word, e.prediction, e.expected, e.rank) for e in scores.errors]
        if scores and arguments.errors
        else []
    )
    if arguments.json:
        if correlation:
            facts |= {"similarity": correlation.record()} if scores else correlation.record()
        if arguments.errors:
            facts["errors"] = [dict(zip(_ERROR_COLUMNS, error, strict=True)) for error in errors]
        show_json((scores.record() if scores else {}) | facts)
        return 0
    if errors:
        show_rows(
            _ERROR_COLUMNS, [(word, found, " | ".join(right), rank) for word, found, right, rank in errors]
        )
    # In a pipe, the rows must be all that stdout holds.
    with redirect_stdout(sys.stderr if arguments.errors and not sys.stdout.isatty() else sys.stdout):
        if errors:
            say()
        if scores:
            _show_scores(scores)
        if correlation:
            _show_correlation(correlation)
    return 0


def _refuse(arguments: argparse.Namespace, names: list[str], needed: str) -> None:
    for name in names:
        if getattr(arguments, name, None):
            raise InputError(f"{flag_of(name)} needs {needed}", arguments.folder)


def _bleu(arguments: argparse.Namespace) -> int:
    _refuse(arguments, ["errors", "retrieval", "similarity"], "an alignment and a dictionary")
    _refuse(arguments, ["details", "test_windows"], "a language model")
    options = chosen_options(arguments, BleuOptions)
    if not arguments.references:
        raise InputError("name a parallel corpus: two line-aligned files, a table, or a prepared folder")
    translator = open_translator(arguments)
    scores = translator.evaluate(arguments.references, glossary=arguments.glossary, **options)
    if arguments.json:
        show_json(scores.record() | ({"verdict": translator.verdict} if translator.verdict else {}))
    else:
        say(f"BLEU {scores.bleu:.1f}   chrF {scores.chrf:.1f}   over {scores.pairs:,} pairs")
        say(f"BLEU: {scores.signature}")
        say(f"chrF: {scores.chrf_signature}")
    return 0


def _rank(arguments: argparse.Namespace) -> int:
    _refuse(arguments, ["errors", "reverse", "retrieval"], "an alignment")
    _refuse(arguments, ["similarity"], "vectors, which export writes")
    options = chosen_options(arguments, RankOptions)
    if not arguments.references:
        raise InputError("name a text to score the language model on")
    if arguments.details:
        require_absent(arguments.details, arguments.overwrite)
    found = lb.LanguageModel.load(arguments.folder).evaluate(
        arguments.references, arguments.details, **options
    )
    if arguments.json:
        show_json(found.record())
    else:
        say(log_rank_line(found.record()))
        say(f"Over {found.windows:,} windows, with a standard error of {found.standard_error:.3f}")
    return 0


def _joined(references: list[str], encoding: str) -> lb.Dictionary:
    parts = [lb.Dictionary.load(reference, encoding) for reference in references]
    return parts[0] if len(parts) == 1 else lb.Dictionary([pair for part in parts for pair in part])


def _show_scores(scores: Scores) -> None:
    figures = {"P@1": scores.p_at_1, "P@5": scores.p_at_5, "P@10": scores.p_at_10, "MRR": scores.mrr}
    say("   ".join(f"{name} {figure:.1f}" for name, figure in figures.items()))
    if scores.p_at_1_without_copies is not None:
        say(f"P@1 without words that translate to themselves: {scores.p_at_1_without_copies:.1f}")
    say(f"Coverage {scores.coverage:.1f}% of {scores.listed:,} listed words; {scores.words:,} were scored")
    if scores.overlap:
        fate = "scored" if scores.overlap_scored else "left out"
        say(f"Overlap with the training dictionary: {scores.overlap:,} words, {fate}")
    say(f"Retrieval: {scores.retrieval}. Matching: {scores.matching}. Verdict: {scores.verdict}.")


def _show_correlation(found: Correlation) -> None:
    say(f"Spearman {found.spearman:.3f}   Pearson {found.pearson:.3f}")
    say(f"Over {found.pairs:,} pairs in {found.languages}; coverage {found.coverage:.1f}%")
