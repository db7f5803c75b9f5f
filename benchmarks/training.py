"""The two trainers that start from text, on the novels."""

import shutil

from benchmarks.measuring import Row, child, lexbridge


def split(bench):
    return bench.made("split", "text_children.make_split", bench.data / "novels/en.txt.xz")


def train_lm(bench, texts, *options):
    shutil.rmtree(bench.result, ignore_errors=True)
    return lexbridge("train-lm", *texts, "-o", bench.result, "--tokenized", "--json", *options)


def rates(bench):
    for job, (plain, ours) in child("text_children.rates", split(bench) / "train").facts.items():
        result = f"{ours:,.0f} windows a second against {plain:,.0f}: {ours / plain:.1f}×"
        yield Row(f"{job}, `paper` settings", "lexbridge and plain PyTorch", None, result)


def log_rank(bench):
    folder = split(bench)
    for minutes in (1, 10):
        done = train_lm(bench, [folder / "train"], "--test", folder / "test", "--minutes", minutes)
        found = done.facts
        result = f"log-rank {found['log_rank']:.2f} ± {found['standard_error']:.2f}"
        result += f"; frequency order {found['frequency_log_rank']:.2f}"
        yield Row("Language model, English novels", f"`train-lm --minutes {minutes}`", done, result)


def _summed(runs):
    return runs[0]._replace(
        seconds=sum(run.seconds for run in runs), megabytes=max(run.megabytes for run in runs)
    )


def _aligned(bench, vectors):
    test = bench.dictionary("en-fr"), "--retrieval", "csls"
    bench.align(*vectors, "--method", "procrustes", "--dictionary", bench.dictionary("en-fr", "0-5000"))
    supervised = bench.score(*test)
    verdict = bench.align(*vectors, "--no-spelling").facts["verdict"]
    result = f"Procrustes P@1 {supervised['p_at_1']:.1f} at {supervised['coverage']:.0f}% coverage"
    return f"{result}; `--no-spelling` {bench.score(*test)['p_at_1']:.1f}, {verdict}"


def embed(bench):
    job, texts = (
        "Vectors from the en and fr novels",
        [bench.data / f"novels/{name}.txt.xz" for name in ("en", "fr")],
    )
    vectors = [bench.work / f"embedded.{name}.safetensors" for name in ("en", "fr")]
    files = list(zip(texts, vectors, strict=True))
    peer = _summed([child("text_children.gensim_vectors", text, output) for text, output in files])
    yield Row(job, "gensim skip-gram", peer, _aligned(bench, vectors))
    ours = _summed(
        [lexbridge("embed", text, "-o", output, "--lowercase", "--overwrite") for text, output in files]
    )
    yield Row(job, "`embed --lowercase`", ours, _aligned(bench, vectors), peer)


def growth(bench):
    folder, output = split(bench), bench.work / "growth.safetensors"
    whole, settings = folder / "train", ("--epochs", 1, "--dim", 160, "--max-words", 25_000, "--min-count", 1)
    for job, texts in (("One pass, novels", [whole]), ("One pass, novels ten times", [whole] * 10)):
        yield Row(
            job, "`embed`", lexbridge("embed", *texts, "-o", output, "--tokenized", "--overwrite", *settings)
        )
    for job, text in (("One pass, a tenth of the novels", folder / "tenth"), ("One pass, novels", whole)):
        yield Row(job, "`train-lm`", train_lm(bench, [text], "--epochs", 1))
    yield Row("500 updates, novels ten times", "`train-lm`", train_lm(bench, [whole] * 10, "--steps", 500))
