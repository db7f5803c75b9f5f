"""Whether the verdict tells the truth, over runs from total failure to success."""

from collections import Counter

from benchmarks.measuring import Row

_NO_SPELLING = ("--no-spelling",)
_HURRIED = ("--no-spelling", "--starts", "2")
_ADVERSARIAL = ("--no-spelling", "--method", "adversarial", "--restarts", "1", "--starts", "6")


def _cases(bench):
    """Name, vectors, dictionary, and the options of each run."""
    en, fr, pmi = (bench.vectors(f"novels/{name}") for name in ("en", "fr", "fr.pmi"))
    wiki = bench.vectors("wiki50/es"), bench.vectors("wiki50/en")

    def trained(language, *settings):
        name = f"{language}.{'-'.join(map(str, settings))}.safetensors"
        return bench.made(name, "make_trained", bench.data / f"novels/{language}.txt.xz", *settings)

    def spoiled(path, how):
        return bench.made(f"{path.stem}.{how}.safetensors", "make_spoiled", path, how)

    for every, dim, epochs in ((3, 100, 5), (8, 64, 10), (20, 50, 20), (50, 50, 30)):
        cut = [trained(language, every, 1, dim, epochs) for language in ("en", "fr")]
        yield f"1/{every} of the novels", cut, "en-fr", [(), _NO_SPELLING, _HURRIED]
    yield "all against 1/3", (en, trained("fr", 3, 1, 100, 5)), "en-fr", [(), _NO_SPELLING, _HURRIED]
    yield "skip-gram against CBOW", (en, trained("fr", 1, 0, 100, 5)), "en-fr", [(), _NO_SPELLING, _HURRIED]
    yield "skip-gram against PMI", (en, pmi), "en-fr", [(), _NO_SPELLING, _HURRIED, _ADVERSARIAL]
    yield "rows shuffled", (spoiled(en, "rows"), spoiled(fr, "rows")), "en-fr", [(), _NO_SPELLING]
    yield "rows by alphabet", (en, spoiled(fr, "alphabet")), "en-fr", [(), _NO_SPELLING]
    yield "wiki50, rows shuffled", (wiki[0], spoiled(wiki[1], "rows")), "es-en", [(), _NO_SPELLING]
    yield (
        "wiki50",
        wiki,
        "es-en",
        [_ADVERSARIAL, (*_ADVERSARIAL, "--refinements", "0")],
    )
    yield "novels against wiki50", (fr, wiki[1]), "fr-en", [(), _NO_SPELLING]
    yield "random vectors", (spoiled(en, "random"), fr), "en-fr", [()]
    yield "columns shuffled", (en, spoiled(fr, "columns")), "en-fr", [(), _NO_SPELLING]


def verdicts(bench):
    counts = Counter()
    for name, vectors, pair, runs in _cases(bench):
        reference = bench.dictionary(pair), "--retrieval", "csls"
        given = "--dictionary", bench.dictionary(pair, "0-5000"), "--polish", "none", "--starts", "2"
        bench.align(*vectors, *given, "--no-spelling")
        ceiling = bench.score(*reference)["p_at_1"]
        for options in runs:
            done = bench.align(*vectors, *options)
            verdict, score = done.facts["verdict"], bench.score(*reference)["p_at_1"]
            hopeless = ceiling < 1  # where supervision finds nothing, any good is false and any failed true
            false_good = verdict == "good" and (hopeless or score < ceiling / 3)
            false_failed = verdict == "failed" and not hopeless and score > 2 * ceiling / 3
            counts.update([verdict] + ["false good"] * false_good + ["false failed"] * false_failed)
            result = (
                f"{verdict} at {done.facts['agreement']:.0f}% agreement; P@1 {score:.1f} of {ceiling:.1f}"
            )
            yield Row(name, f"`{' '.join(['align', *options])}`", done, result)
    names = ("good", "doubtful", "failed", "false good", "false failed")
    yield Row("Verdicts", "all of the above", None, ", ".join(f"{counts[name]} {name}" for name in names))
