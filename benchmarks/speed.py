"""Speed on synthetic data, which needs no files."""

from benchmarks.measuring import Row, child, lexbridge


def search(bench):
    job, found = "Top 10 of 100,000 × 300 for 10,000 queries", bench.work / "neighbours.npy"
    peer = child("search", "faiss", found)
    yield Row(job, "FAISS `IndexFlatIP`", peer)
    ours = child("search", "lexbridge", found)
    yield Row(job, "lexbridge", ours, f"the same neighbours for {ours.facts['same']:,} queries", peer)


def loading(bench):
    job, path = "Load 200,000 × 300 as text", bench.made("large", "make_large") / "source.vec"
    peer = child("load", "gensim", path)
    yield Row(job, "gensim", peer)
    ours = child("load", "lexbridge", path)
    same = ours.facts["checksum"] == peer.facts["checksum"]
    yield Row(job, "lexbridge", ours, "the same numbers" if same else "OTHER NUMBERS", peer)


def large(bench):
    job, folder = "200,000 × 200,000 × 300, synthetic", bench.made("large", "make_large")
    aligned = bench.align(folder / "source.vec", folder / "target.vec")
    yield Row(job, "`align`", aligned, aligned.facts["verdict"])
    written = lexbridge("dictionary", bench.result, "-o", bench.work / "large.tsv", "--overwrite")
    right = child("share_right", bench.work / "large.tsv", folder / "pairs.tsv").facts["percent"]
    yield Row(job, "`dictionary`", written, f"{right:.1f}% right")
    yield Row(job, "`lookup` of one word", min(lexbridge("lookup", bench.result, "s77") for _ in range(5)))
    yield Row("Start-up", "`--help`", min(lexbridge("--help") for _ in range(5)))
