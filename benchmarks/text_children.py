"""Work on text that runs in a process of its own."""

import lzma
import re
import time
from pathlib import Path

import lexbridge as lb
from benchmarks.children import best_of

TOKEN = re.compile(r"\w+|[^\w\s]")


def make_split(folder, novels):
    """Lower-case tokens. The last 2% of the lines are the test text."""
    with lzma.open(novels, "rt", encoding="utf-8") as file:
        lines = [" ".join(TOKEN.findall(line.lower())) + "\n" for line in file]
    cut = len(lines) * 98 // 100
    Path(folder).mkdir()
    for name, part in (("train", lines[:cut]), ("test", lines[cut:]), ("tenth", lines[:cut:10])):
        Path(folder, name).write_text("".join(part), encoding="utf-8")


def gensim_vectors(text, output):
    """The settings that made the novels' vectors. Only training is timed, which favours gensim."""
    from gensim.models import Word2Vec

    with lzma.open(text, "rt", encoding="utf-8") as file:
        lines = [TOKEN.findall(line.lower()) for line in file]
    settings = {"vector_size": 300, "window": 5, "negative": 10, "sample": 1e-4, "min_count": 10, "epochs": 5}
    seconds, model = best_of(1, lambda: Word2Vec(lines, sg=1, workers=2, **settings))
    lb.Vectors.coerce(model).save(output)
    return {"seconds": seconds}


def rates(text):
    """Windows a second at the paper's settings. lexbridge's time includes drawing its windows."""
    import torch

    from benchmarks.plain_model import PlainModel
    from lexbridge.language_model.ranking import rank

    steps = 8000
    settings = {"preset": "paper", "curriculum_steps": 1, "valid_windows": 1, "validate_every": steps}
    model = lb.train_lm(text, tokenized=True, steps=steps, **settings)
    first, last = model.record["history"]["training"]
    windows = model.windows_of(text, 512 * 2000, "utf-8")
    plain, batches = (
        PlainModel.like(model.network),
        torch.from_numpy(windows).long()[torch.randperm(len(windows))],
    )
    some = batches[:300]
    plain_seconds, _ = best_of(1, lambda: [plain.rank(window) for window in some])
    with torch.no_grad():
        own_seconds, _ = best_of(1, lambda: rank(model.network, windows[:5000]))
    began = time.perf_counter()
    for step, batch in enumerate(batches.split(512)):
        plain.update(batch, torch.randint(len(model.words), (len(batch),)), step)
    return {
        "Training": [
            len(batches) / (time.perf_counter() - began),
            512 * steps / (last["seconds"] - first["seconds"]),
        ],
        "Exact ranks": [len(some) / plain_seconds, 5000 / own_seconds],
    }
