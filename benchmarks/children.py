"""Work that runs in a process of its own: making inputs, and timing calls. Each prints one JSON object."""

import json
import lzma
import re
import sys
import time
import zlib
from importlib import import_module
from pathlib import Path

import numpy as np

import lexbridge as lb
from benchmarks import synthetic
from lexbridge.cli.main import spin_briefly


def best_of(repeats, call):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - began)
    return min(times), result


def search(tool, output):
    random = np.random.default_rng(0)
    queries, keys = (random.standard_normal((count, 300), np.float32) for count in (10_000, 100_000))
    for rows in (queries, keys):
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    if tool == "faiss":
        import faiss

        index = faiss.IndexFlatIP(300)
        index.add(keys)
        seconds, (_, found) = best_of(3, lambda: index.search(queries, 10))
        np.save(output, found)
        return {"seconds": seconds}
    import torch

    from lexbridge.search import top_k

    seconds, (_, found) = best_of(3, lambda: top_k(torch.from_numpy(queries), torch.from_numpy(keys), 10))
    return {
        "seconds": seconds,
        "same": int((np.sort(found.numpy()) == np.sort(np.load(output))).all(1).sum()),
    }


def load(tool, path):
    if tool == "gensim":
        from gensim.models import KeyedVectors

        seconds, array = best_of(1, lambda: KeyedVectors.load_word2vec_format(path).vectors)
    else:
        load_vectors = lb.Vectors.load
        seconds, array = best_of(1, lambda: load_vectors(path).array)
    return {"seconds": seconds, "checksum": zlib.crc32(np.ascontiguousarray(array))}


def make_large(folder):
    source, target, pairs = synthetic.language_pair(200_000, 300, noise=0.5)
    for name, vectors in (("source", source), ("target", target)):
        # Four decimals, as in fastText's files.
        lb.Vectors(vectors.words, vectors.array.round(4)).save(Path(folder, f"{name}.vec"))
    Path(folder, "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs))


def share_right(found, expected):
    right = set(lb.Dictionary.load(expected))
    return {"percent": 100 * len(right & set(lb.Dictionary.load(found))) / len(right)}


def make_spoiled(path, original, how):
    vectors, random = lb.Vectors.load(original), np.random.default_rng(0)
    if how == "random":
        vectors = lb.Vectors(vectors.words, random.standard_normal(vectors.array.shape))
    elif how == "columns":
        vectors = synthetic.columns_shuffled(vectors)
    else:
        order = np.argsort(vectors.words) if how == "alphabet" else random.permutation(len(vectors))
        vectors = lb.Vectors([vectors.words[row] for row in order], vectors.array[order])
    vectors.save(path)


def make_trained(path, text, every, skip_gram, dim, epochs):
    """gensim vectors from every n-th line of a text."""
    from gensim.models import Word2Vec

    with (lzma.open if text.endswith(".xz") else open)(text, "rt", encoding="utf-8") as file:
        lines = [re.findall(r"\w+|[^\w\s]", line.lower()) for line in list(file)[:: int(every)]]
    settings = {"sg": int(skip_gram), "vector_size": int(dim), "epochs": int(epochs)}
    model = Word2Vec(lines, min_count=8, sample=1e-4, workers=2, **settings)
    lb.Vectors.coerce(model).save(path)


def make_few_pairs(path, dictionary, source, target, count):
    """A random few of the pairs that the vectors hold."""
    source, target = lb.Vectors.load(source), lb.Vectors.load(target)
    pairs = [(a, b) for a, b in lb.Dictionary.load(dictionary) if a in source and b in target]
    chosen = np.random.default_rng(0).choice(len(pairs), int(count), replace=False)
    Path(path).write_text("".join("\t".join(pairs[row]) + "\n" for row in chosen), encoding="utf-8")


def confidence(folder, reference):
    answers = sorted(lb.load(folder).evaluate(reference).answers, key=lambda answer: -answer.confidence)
    said, right = np.array([(answer.confidence, answer.rank == 1) for answer in answers]).T * 100
    fifths = zip(np.array_split(said, 5), np.array_split(right, 5), strict=True)
    gaps = [abs(a.mean() - b.mean()) for a, b in fifths]
    return {
        "all": right.mean(),
        "quarter": right[: len(right) // 4].mean(),
        "mean": np.mean(gaps),
        "worst": max(gaps),
    }


def adversarial_rate(source, target):
    """Source words in mapping steps per second, from the time that 16,000 more of them take."""
    import torch

    from lexbridge.alignment.adversarial import train
    from lexbridge.options.alignment import AlignOptions

    x, y = (torch.nn.functional.normalize(torch.tensor(lb.Vectors.load(p).array)) for p in (source, target))

    def seconds(samples):
        options = AlignOptions.resolve({"preset": "muse", "epochs": 1, "epoch_size": samples})
        with torch.no_grad():
            return best_of(
                1, lambda: train(x, y, options, folder=None, overwrite=False, initial=None, monitor=None)
            )[0]

    seconds(320)
    return {"rate": 16_000 / (seconds(16_320) - seconds(320))}


if __name__ == "__main__":
    if "faiss" not in sys.argv:  # a peer runs with its own defaults
        spin_briefly()
    module, _, name = sys.argv[1].rpartition(".")
    print(
        json.dumps(
            (vars(import_module(f"benchmarks.{module}")) if module else globals())[name](*sys.argv[2:]) or {}
        )
    )
