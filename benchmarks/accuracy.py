"""Alignment of real vectors, scored on the test dictionaries."""

import re
import statistics
import sys

from benchmarks.measuring import Row, child, lexbridge, measure

PAIRS = {
    "novels en-fr": ("novels/en", "novels/fr", "en-fr"),
    "novels en-de": ("novels/en", "novels/de", "en-de"),
    "novels fr-de": ("novels/fr", "novels/de", "fr-de"),
    "wiki50 es-en": ("wiki50/es", "wiki50/en", "es-en"),
    "skip-gram en, PMI fr": ("novels/en", "novels/fr.pmi", "en-fr"),
}
COMPARED = ("novels en-fr", "novels en-de", "wiki50 es-en")


def _inputs(bench, name):
    source, target, pair = PAIRS[name]
    return [bench.vectors(source), bench.vectors(target)], pair


def _vecmap_score(bench, source, target, pair):
    script = [sys.executable, bench.vecmap / "eval_translation.py", source, target]
    printed = measure(*script, "-d", bench.dictionary(pair), "--retrieval", "csls").output
    return float(re.search(r"Accuracy: *([\d.]+)", printed)[1])


def _vecmap(bench, name, label, *options):
    if bench.vecmap is None:
        return None
    (vectors, pair), mapped = _inputs(bench, name), [bench.work / f"vecmap.{side}" for side in (1, 2)]
    done = measure(sys.executable, bench.vecmap / "map_embeddings.py", *options, *vectors, *mapped)
    yield Row(name, f"VecMap {label}", done, f"P@1 {_vecmap_score(bench, *mapped, pair):.1f}")
    return done


def _ours(bench, name, label, *options, peer=None):
    vectors, pair = _inputs(bench, name)
    done = bench.align(*vectors, *options)
    scores, plain = (bench.score(bench.dictionary(pair), "--retrieval", kind) for kind in ("ranked", "csls"))
    figures = f"{scores['p_at_1_without_copies']:.1f} without copies, {plain['p_at_1']:.1f} by CSLS"
    return Row(name, label, done, f"P@1 {scores['p_at_1']:.1f} ({figures}); {done.facts['verdict']}", peer)


def unsupervised(bench):
    for name in COMPARED:
        peer = yield from _vecmap(bench, name, "unsupervised", "--unsupervised", "--vocabulary_cutoff", 4000)
        pair = PAIRS[name][2]
        for label, options in (("`align --no-spelling`", ["--no-spelling"]), ("`align`", [])):
            yield _ours(bench, name, label, *options, peer=peer)
            found = child("confidence", bench.result, bench.dictionary(pair)).facts
            quarter = f"P@1 {found['quarter']:.1f} in the top quarter, {found['all']:.1f} overall"
            gaps = f"off by {found['mean']:.1f} points on average, {found['worst']:.1f} at worst"
            yield Row(name, f"confidence after {label}", None, f"{quarter}; {gaps}")
        if bench.vecmap:
            exported = lexbridge("export", bench.result, "-o", bench.work / "export", "--overwrite")
            score = _vecmap_score(
                bench, *(bench.work / f"export/{side}.vec" for side in ("source", "target")), pair
            )
            yield Row(name, "its `export`", exported, f"P@1 {score:.1f} by VecMap's script")


def supervised(bench):
    for name in COMPARED:
        vectors, pair = _inputs(bench, name)
        training = bench.dictionary(pair, "0-5000")
        peer = yield from _vecmap(bench, name, "supervised", "--supervised", training)
        given = "--dictionary", training
        yield _ours(bench, name, "`--method procrustes`", *given, "--method", "procrustes", peer=peer)
        yield _ours(bench, name, "`--dictionary`", *given, peer=peer)
        yield _ours(bench, name, "`--dictionary --no-spelling`", *given, "--no-spelling", peer=peer)
        few = "--dictionary", bench.made(f"{pair}.25.tsv", "make_few_pairs", training, *vectors, 25)
        yield _ours(bench, name, "`--dictionary`, 25 pairs", *few)
        yield _ours(bench, name, "`--method procrustes`, 25 pairs", *few, "--method", "procrustes")


def _over_seeds(bench, name, seeds, *options):
    vectors, pair = _inputs(bench, name)
    runs, scores = [], []
    for seed in range(seeds):
        runs.append(bench.align(*vectors, "--seed", seed, *options))
        scores.append(bench.score(bench.dictionary(pair))["p_at_1"])
    good = sum(run.facts["verdict"] == "good" for run in runs)
    spread = f"P@1 {min(scores):.1f} to {max(scores):.1f}, mean {statistics.mean(scores):.1f}"
    result = f"{good} good; {spread}; slowest {max(runs).seconds:.0f} s"
    return Row(name, f"`{' '.join(options)}`, median of {seeds} seeds", statistics.median_low(runs), result)


def seeds(bench):
    for name in PAIRS:
        yield _over_seeds(bench, name, 5 if "PMI" in name else 10, "--no-spelling")


def adversarial(bench):
    for name in ("wiki50 es-en", "novels en-fr"):
        yield _over_seeds(bench, name, 5, "--method", "adversarial", "--no-spelling")
    rate = child("adversarial_rate", *_inputs(bench, "novels en-fr")[0]).facts["rate"]
    yield Row("novels en-fr", "`--preset muse`", None, f"{rate:,.0f} samples a second")


def bert(bench):
    tables = [bench.work / f"bert.{language}.safetensors" for language in ("en", "de")]
    for model, table in zip(("bert-base-cased", "bert-base-german-cased"), tables, strict=True):
        if not table.exists():
            lexbridge("convert", f"hf:google-bert/{model}", table)
    for options in (["--no-spelling"], []):
        done = bench.align(*tables, *options)
        result = f"P@1 {bench.score(bench.dictionary('en-de'))['p_at_1']:.1f}; {done.facts['verdict']}"
        yield Row("BERT tables en-de", f"`{' '.join(['align', *options])}`", done, result)
