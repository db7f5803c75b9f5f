"""Two texts drawn from one chain of words, and spelled in two alphabets."""

from itertools import product

import numpy as np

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


PAIRS = list(zip(*SPELLINGS, strict=True))
