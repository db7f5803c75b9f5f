"""The sentence translator on Multi30k, beside Marian. `decoding` uses the model that `translator` leaves."""

from functools import partial

from benchmarks.measuring import Row, child, lexbridge, side_by_side

TEST = "test_2016_flickr"


def scores(folder, *corpus):
    facts = lexbridge("evaluate", folder, *corpus, "--json").facts
    return facts["bleu"], f"BLEU {facts['bleu']:.1f}, chrF {facts['chrf']:.1f}"


def trained(bench, source, minutes, arch="transformer", *more):
    corpus, valid, test = (bench.captions(part, source, "en") for part in ("train", "val", TEST))
    options = "--valid", *valid, "--minutes", minutes, "--arch", arch, *more
    folder, run = bench.fresh(f"{source}-en.{arch}.{minutes}", "train", *corpus, *options)
    bleu, shown = scores(folder, *test)
    return bleu, Row(
        f"Train {source}-en, {minutes} min",
        " ".join([arch, *more]),
        run,
        f"{shown}; {run.facts['epochs']:.0f} passes",
    )


def marian(bench):
    folder = bench.made("marian", "marian.train", *bench.captions("train", "fr", "en"), 10)
    return child("marian.translate", folder, *bench.captions(TEST, "fr", "en"))


def translator(bench):
    for minutes in (3, 10):
        yield trained(bench, "fr", minutes)[1]


def catching_up(bench):
    """Ever longer runs, until one has the BLEU that Marian has after ten minutes."""
    goal = marian(bench).facts["bleu"]
    yield Row("Train fr-en, 10 min", "Marian", None, f"BLEU {goal:.1f}")
    for minutes in (0.75, 1, 1.5, 2, 3):
        bleu, row = trained(bench, "fr", minutes)
        yield row
        if bleu >= goal and minutes >= 1:
            return


def decoding(bench):
    folder, test, peer = bench.work / "fr-en.transformer.10", bench.captions(TEST, "fr", "en"), marian(bench)
    job = "Translate 1,000 sentences, beam 5"
    yield Row(job, "Marian", peer, f"{peer.facts['rate']:,.0f} a second")
    for engine in ("int8", "float32", "torch"):
        run = child("translation_children.translate", folder, *test, engine)
        yield Row(
            job,
            f"--engine {engine}",
            run,
            f"{run.facts['rate']:,.0f} a second; BLEU {run.facts['bleu']:.1f}",
            peer,
        )
    run = child("translation_children.bare", folder, test[0])
    yield Row(job, "bare CTranslate2, int8, on ready tokens", run, f"{run.facts['rate']:,.0f} a second", peer)
    yield Row(job, "the whole command", lexbridge("translate", folder, test[0]))


def recurrent(bench):
    jobs = [partial(trained, bench, "fr", 10, arch, "--threads", "1") for arch in ("gru", "gru-plain")]
    yield from (row for _, row in side_by_side(*jobs))


def untuned(bench):
    yield trained(bench, "de", 3)[1]
    news = bench.data / "samples" / "fr-bam"
    folder, run = bench.fresh("fr-bam", "train", news / "train.tsv", "--valid", news / "dev.tsv")
    yield Row(
        "Train fr-bam, no limit",
        "transformer",
        run,
        f"{scores(folder, news / 'test.tsv')[1]}; {run.facts['epochs']:.0f} passes",
    )


def million(bench):
    corpus = bench.made("million.tsv", "translation_children.synthetic_pairs", 1_000_000)
    yield Row(
        "A million pairs, to the end of the first step",
        "train",
        bench.fresh("million", "train", corpus, "--steps", 1)[1],
    )
