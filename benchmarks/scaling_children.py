"""Made-up inputs of a given size, and the calls that are timed on them inside one process."""

import json
import urllib.request
from pathlib import Path
from unittest.mock import patch

import lexbridge as lb
from benchmarks import cipher, serving, synthetic
from benchmarks.children import best_of
from benchmarks.translation_children import synthetic_pairs


def inputs(folder, size):
    """At size 1: 4,000 words of 100 dimensions, 4,000 sentence pairs, and 100 lines to translate."""
    folder, size = Path(folder), int(size)
    source, target, pairs = synthetic.language_pair(4000 * size, 100, seed=7)
    source.save(folder / "a.vec")
    target.save(folder / "b.vec")
    synthetic_pairs(folder / "pairs.tsv", 4000 * size)
    rows = (folder / "pairs.tsv").read_text().splitlines()
    lines = [row.split("\t")[0] for row in rows]
    few = lines[: 100 * size]
    files = {
        "pairs.txt": [" ".join(pair) for pair in pairs[::10]],
        "a.txt": lines,
        "one.txt": cipher.sentences(len(lines), 0, 0),
        "other.txt": cipher.sentences(len(lines), 1, 1),
        "lines.txt": few,
        "few.tsv": rows[: len(few)],
        "lines.po": [f'msgid "{line} %s"\nmsgstr ""\n' for line in few],
        "lines.html": [f"<p><b>{line[:9]}</b>{line[9:]}</p>" for line in few],
    }
    for name, content in files.items():
        (folder / name).write_text("\n".join(content) + "\n")


def calls(folder):
    """With the result already loaded, or the server running. Each is the best of three."""
    folder = Path(folder)
    alignment, model = lb.load(folder / "words"), lb.load(folder / "lm")
    translator, lines = lb.load(folder / "model"), (folder / "lines.txt").read_text().splitlines()
    few = lines[: len(lines) // 10]
    timed = {
        "`load` of an alignment": lambda: lb.load(folder / "words"),
        "`Alignment.lookup`": lambda: alignment.lookup("s1"),
        "`LanguageModel.score`": lambda: model.score(few),
        "`load` of a translator": lambda: lb.load(folder / "model"),
        "`Translator.translate`": lambda: translator.translate(few),
    }
    times = {name: best_of(3, call)[0] for name, call in timed.items()}
    with serving.running(folder / "model", folder / "words") as (_, facts):
        (source, target), (a, b) = facts["directions"][:2]
        bodies = {
            "translate": {"q": few, "source": source, "target": target},
            "detect": {"q": " ".join(few)},
            "lookup": {"q": "s1", "source": a, "target": b},
            "languages": None,
            "health": None,
        }
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for path, body in bodies.items():
            data = body and json.dumps(body).encode()
            request = urllib.request.Request(
                f"{facts['url']}/{path}", data, {"Content-Type": "application/json"}
            )
            times[f"`/{path}`"] = best_of(3, lambda request=request: direct.open(request).read())[0]
    return times


def precisions(folder):
    """The seconds of each job with the precision that is chosen, and with float32 forced."""
    import torch

    from lexbridge.runtime import Hardware

    folder = Path(folder)
    small = folder.with_name("size-1")
    translator, lines = lb.load(folder / "model"), (small / "lines.txt").read_text().splitlines()
    jobs = {
        "align": lambda: lb.align(small / "a.vec", small / "b.vec"),
        "embed": lambda: lb.embed(small / "a.txt", epochs=4),
        "train-lm": lambda: lb.train_lm(small / "a.txt", steps=100, validate_every=100),
        "train": lambda: lb.train(small / "data", steps=15, validate_every=100),
    }
    times = {}
    for name, job in jobs.items():
        chosen = best_of(2, job)[0]
        plain = Hardware(torch.float32, torch.float32, Hardware.of(torch.device("cpu")).block)
        with patch.object(Hardware, "of", return_value=plain):
            times[name] = chosen, best_of(1, job)[0]
    engines = ("auto", "float32")
    times["translate"] = [
        best_of(3, lambda e=engine: translator.translate(lines, engine=e))[0] for engine in engines
    ]
    return times
