"""Planted languages: word `fr7` translates `en7`, and no two words are spelled alike."""

from concurrent.futures import Future

import numpy as np
import pytest

import lexbridge as lb
from lexbridge.workflows import all_pairs, workers

WORDS, DIM = 300, 16
_ALIGNED = {}  # many tests ask for the same runs


def _meanings(seed):
    random = np.random.default_rng(seed)
    centres = random.normal(size=(12, DIM)) * np.linspace(2, 0.5, DIM)
    return centres[random.integers(12, size=WORDS)] + 0.6 * random.normal(size=(WORDS, DIM))


def _language(name, seed, meanings, dim=DIM):
    random = np.random.default_rng(seed)
    rotation = np.linalg.qr(random.normal(size=(dim, dim)))[0][:DIM]
    order = np.argsort(np.arange(WORDS) + 20 * random.normal(size=WORDS))
    rows = (meanings + 0.02 * random.normal(size=meanings.shape)) @ rotation
    return lb.Vectors([f"{name}{row}" for row in order], rows[order])


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Paths by language. `it` has more dimensions than the others, and `xx` is related to none."""
    folder, meanings = tmp_path_factory.mktemp("vectors"), _meanings(0)
    tables = {name: _language(name, seed, meanings) for seed, name in enumerate(("en", "fr", "de"), 1)}
    tables["it"] = _language("it", 4, meanings, DIM + 4)
    tables["xx"] = _language("xx", 5, np.random.default_rng(6).normal(size=(WORDS, DIM)))
    for name, table in tables.items():
        table.save(folder / f"wiki.{name}.vec")
    return {name: str(folder / f"wiki.{name}.vec") for name in tables}


@pytest.fixture(scope="session")
def accuracy():
    """The share of words whose first translation is the planted one."""

    def measure(alignment):
        a, b = alignment.source.language, alignment.target.language
        found = alignment.lookup_many([f"{a}{n}" for n in range(WORDS)], k=1)
        return np.mean([entries[0].translation == f"{b}{n}" for n, entries in enumerate(found)])

    return measure


class InlinePool:
    """Stands in for worker processes, each of which takes seconds to import torch."""

    size, threads, device = 1, 1, "cpu"
    explain = staticmethod(workers.describe)

    def __init__(self):
        self.ran, self.crashing = [], set()

    def submit(self, lane, function, source, target, options):
        future, job = Future(), (options["source_lang"], options["target_lang"], options["seed"])
        self.ran.append(job)
        if job in self.crashing:
            future.set_exception(RuntimeError("planted"))
        else:
            key = source.origin, target.origin, str(sorted(options.items()))
            if key not in _ALIGNED:
                _ALIGNED[key] = function(source, target, options)
            future.set_result(_ALIGNED[key])
        return future

    def close(self):
        pass


@pytest.fixture
def pool(monkeypatch):
    inline = InlinePool()
    monkeypatch.setattr(all_pairs, "open_pool", lambda *arguments: inline)
    return inline
