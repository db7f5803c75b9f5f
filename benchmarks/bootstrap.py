"""Translation without parallel text, on captions of different pictures and on novels."""

from functools import partial

from benchmarks.measuring import Row, lexbridge, side_by_side
from benchmarks.translation import TEST


def _bleu(bench, folder, *options):
    return lexbridge(
        "evaluate", folder, *bench.captions(TEST, "de", "en"), "--lowercase", "--json", *options
    ).facts["bleu"]


def _captions(bench, name, *options):
    folder, run = bench.fresh(name, "bootstrap", *bench.captions("mono", "de", "en"), *options)
    both = f"BLEU {_bleu(bench, folder):.1f}, and {_bleu(bench, folder, '--reverse'):.1f} en-de"
    return folder, Row("Bootstrap de-en", " ".join(map(str, options)), run, f"{run.facts['verdict']}; {both}")


def _dictionaries(bench, folder, pair):
    for name, place in (
        ("first alignment", folder / "checkpoints/lexbridge-stages/alignment"),
        ("final", folder),
    ):
        scores = [
            lexbridge("evaluate", place, bench.dictionary(pair, part), "--json").facts
            for part in ("5000-6500", "0-5000")
        ]
        yield Row(
            f"Its dictionary, {pair}",
            name,
            None,
            "; ".join(f"P@1 {s['p_at_1']:.1f} on {s['words']:,} words" for s in scores),
        )


def word_by_word(bench):
    for seed in range(5):
        yield _captions(bench, f"words.{seed}", "--preset", "word-by-word", "--seed", seed)[1]
    yield from _dictionaries(bench, bench.work / "words.0", "de-en")
    yield _captions(bench, "words.ranking", "--preset", "word-by-word", "--chooser", "ranking")[1]


def _few_pairs(bench):
    pairs = [bench.work / f"1000.{language}" for language in ("de", "en")]
    for few, all_of_them in zip(pairs, bench.captions("train", "de", "en"), strict=True):
        few.write_text("".join(all_of_them.read_text().splitlines(keepends=True)[::29]))
    return pairs


def pipeline(bench):
    budget = "--minutes", 30, "--threads", 1
    (folder, alone), (_, helped) = side_by_side(
        partial(_captions, bench, "de-en", *budget),
        partial(_captions, bench, "de-en.1000", *budget, "--parallel", *_few_pairs(bench)),
    )
    yield from (alone, helped._replace(tool=f"{alone.tool}, with 1,000 pairs"))
    yield from _dictionaries(bench, folder, "de-en")


def few_pairs(bench):
    valid = bench.captions("val", "de", "en")
    folder, run = bench.fresh("1000", "train", *_few_pairs(bench), "--valid", *valid, "--minutes", 30)
    yield Row("Train de-en", "the 1,000 pairs alone", run, f"BLEU {_bleu(bench, folder):.1f}")


def novels(bench, minutes=5):
    texts = [bench.data / "novels" / f"{language}.txt.xz" for language in ("en", "fr")]
    folder, run = bench.fresh("novels", "bootstrap", *texts, "--minutes", minutes)
    yield Row(
        "Bootstrap the novels, en-fr",
        f"--minutes {minutes}",
        run,
        "{verdict}; kept: {kept}".format(**run.facts),
    )
    yield from _dictionaries(bench, folder, "en-fr")
