"""Two texts drawn from one chain of words, and spelled in two alphabets."""

from itertools import product

import numpy as np
import pytest

import lexbridge as lb

SIZE = 120
SPELLINGS = [
    ["".join(letters) for letters in product(alphabet, repeat=3)][:SIZE] for alphabet in ("abcde", "vwxyz")
]
SPELLINGS[1] = list(np.random.default_rng(1).permutation(SPELLINGS[1]))


def sentences(count, seed, side, chain=0):
    rng, weights = np.random.default_rng(seed), 1 / np.arange(8, SIZE + 8)
    followers = np.random.default_rng(chain).choice(SIZE, (SIZE, 5), p=weights / weights.sum())
    words = [rng.integers(SIZE, size=count)]
    for _ in range(9):
        words.append(followers[words[-1], rng.choice(5, count, p=[0.4, 0.25, 0.15, 0.1, 0.1])])
    rows = zip(np.transpose(words), rng.integers(4, 11, count), strict=True)
    return [
        " ".join(SPELLINGS[side][word] for word in row[:length]).capitalize() + "." for row, length in rows
    ]


@pytest.fixture(scope="session")
def cipher():
    return sentences


@pytest.fixture(scope="session")
def planted_words():
    return list(zip(*SPELLINGS, strict=True))


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("texts") / f"text.{language}" for language in ("aa", "zu")]
    for side, path in enumerate(paths):
        path.write_text("\n".join(sentences(5000, side, side)))
    return paths


@pytest.fixture(scope="session")
def glossed(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("glossed") / "aa-zu"
    lb.bootstrap(
        *texts, folder, network=False, rounds=1, dim=48, batch_tokens=1024, encoder_layers=1, decoder_layers=1
    )
    return folder
