"""Two made-up languages whose right dictionary is known."""

import numpy as np

import lexbridge as lb


def rotation(rows, columns, random):
    """A matrix with orthonormal rows or columns, whichever are fewer."""
    size = max(rows, columns)
    return np.linalg.qr(random.standard_normal((size, size)))[0][:rows, :columns].astype(np.float32)


def language_pair(words, dim, *, noise=0.1, target_dim=None, seed=0):
    """Source vectors, target vectors, and the pairs that translate each other.

    Words fall into topics of uneven size. The target is a noisy rotation of the source, with its rows moved
    about as frequency ranks move between languages. No word is spelled like its translation.
    """
    random = np.random.default_rng(seed)

    def normal(*shape):
        return random.standard_normal(shape, dtype=np.float32)

    topics = max(8, min(words // 25, 400))
    sizes = 1 / np.arange(2, topics + 2)
    source = normal(topics, dim)[random.choice(topics, words, p=sizes / sizes.sum())] + 0.8 * normal(
        words, dim
    )
    source *= np.arange(1, dim + 1, dtype=np.float32) ** -0.3
    source += 0.3 * source.std() * normal(dim)
    source *= np.linspace(2, 1, words, dtype=np.float32)[:, None]  # frequent words have longer vectors
    order = np.argsort(np.log(np.arange(words) + 10) + 0.3 * normal(words))
    target = (source[order] + noise * source.std() * normal(words, dim)) @ rotation(
        dim, target_dim or dim, random
    )
    pairs = [(f"s{row}", f"t{column}") for row, column in enumerate(np.argsort(order))]
    sides = (
        lb.Vectors([f"{mark}{row}" for row in range(words)], a) for mark, a in (("s", source), ("t", target))
    )
    return *sides, pairs


def columns_shuffled(vectors, seed=0):
    """The same words and the same values in each column, but no structure."""
    return lb.Vectors(vectors.words, np.random.default_rng(seed).permuted(vectors.array, axis=0))
