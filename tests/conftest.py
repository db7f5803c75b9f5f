import os
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
import toy
from hypothesis import settings

import lexbridge as lb
from benchmarks.synthetic import language_pair
from lexbridge.cli.main import main, spin_briefly

spin_briefly()

Outcome = namedtuple("Outcome", "status out err")

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real vectors and dictionaries."""
    folder = os.environ.get("LEXBRIDGE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("LEXBRIDGE_DATA does not name the folder of real data")
    return Path(folder)


@pytest.fixture(scope="session")
def planted():
    """Source vectors, target vectors and the right pairs."""
    return language_pair(600, 24)


@pytest.fixture(scope="session")
def aligned(planted):
    return lb.align(*planted[:2])


@pytest.fixture(scope="session")
def noisy():
    """A pair whose alignment succeeds but gets many words wrong."""
    return language_pair(900, 24, noise=0.55, seed=1)


@pytest.fixture(scope="session")
def noisily_aligned(noisy):
    return lb.align(*noisy[:2], noisy[2][:150], method="procrustes", starts=2)


@pytest.fixture
def command(capfd):
    """Run the command in this process, and return its status, stdout and stderr."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A text of 60 words of falling frequency, in which a word is mostly followed by one particular other."""
    random = np.random.default_rng(0)
    chances, follower = 1 / np.arange(3, 63), random.permutation(60)
    lines = []
    for length in random.integers(3, 25, 1500):
        words = random.choice(60, length, p=chances / chances.sum())
        for place in np.flatnonzero(random.random(length - 1) < 0.7):
            words[place + 1] = follower[words[place]]
        lines.append(" ".join(f"w{word}" for word in words))
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text("\n".join(lines) + "\n")
    return path


_STAGES = {}


@pytest.fixture
def remembered_stages(monkeypatch):
    """`bootstrap` learns the vectors of a text, and aligns two of them unaided, once for all tests."""
    from lexbridge.bootstrapping import first_stages

    vectors_of, aligned = first_stages.vectors_of, first_stages.aligned

    def once(key, function, *arguments):
        if key not in _STAGES:
            _STAGES[key] = function(*arguments)
        return _STAGES[key]

    def aligned_once(vectors, texts, dictionary, lexicons, options):
        arguments = vectors, texts, dictionary, lexicons, options
        key = tuple((text.fingerprint, text.language) for text in texts)
        return aligned(*arguments) if dictionary or lexicons[0].words else once(key, aligned, *arguments)

    monkeypatch.setattr(first_stages, "aligned", aligned_once)
    monkeypatch.setattr(
        first_stages, "vectors_of", lambda text, options: once(text.fingerprint, vectors_of, text, options)
    )


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The folder of a two-way translator that has learned the toy languages."""
    folder = tmp_path_factory.mktemp("trained") / "fr-en"
    corpus = lb.Corpus(toy.pairs(3000), "fr", "en")
    lb.train(
        corpus, folder, steps=500, two_way=True, dropout=0, copy_practice=0.3, validate_every=250, **toy.SMALL
    )
    return folder
