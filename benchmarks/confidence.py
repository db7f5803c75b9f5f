"""Fit the weights in `lexbridge.alignment.confidence`.

    python -m benchmarks.confidence FOLDER DICTIONARY [FOLDER DICTIONARY ...]

Each folder is an unsupervised alignment, and each dictionary a training dictionary for it.
"""

import sys

import numpy as np

import lexbridge as lb
from lexbridge.alignment.retrieval import SHORTLIST
from lexbridge.dictionary import match
from lexbridge.options.alignment import RetrievalOptions

CANDIDATES = 5


def examples(folder, dictionary):
    """The signs of each word's best candidates, whether each is right, and its weight."""
    direction = lb.load(folder).direction(RetrievalOptions())
    accepted = match(lb.Dictionary.load(dictionary), direction.source.index, direction.target.index).accepted
    rows = np.array(sorted(accepted))
    columns, cosines = direction.shortlist(rows, SHORTLIST, bulk=False)
    scores, signs = direction.judge(rows, columns, cosines)
    best = np.arange(len(rows))[:, None], np.argsort(-scores, axis=1)[:, :CANDIDATES]
    inputs = np.stack([np.broadcast_to(sign, scores.shape)[best].ravel() for sign in signs], axis=1)
    right = [
        column in accepted[row] for row, found in zip(rows, columns[best], strict=True) for column in found
    ]
    # Each alignment counts the same, and first candidates, which fill a dictionary, count the most.
    weights = np.tile([CANDIDATES - 1] + [1] * (CANDIDATES - 1), len(rows)) / len(rows)
    return inputs, np.array(right), weights


def logistic_regression(inputs, right, weights):
    """By Newton's method."""
    fitted = np.zeros(inputs.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-inputs @ fitted))
        curvature = inputs.T * (weights * chance * (1 - chance)) @ inputs
        fitted += np.linalg.solve(curvature, inputs.T @ (weights * (right - chance)))
    return fitted


if __name__ == "__main__":
    parts = map(examples, sys.argv[1::2], sys.argv[2::2])
    print(tuple(logistic_regression(*map(np.concatenate, zip(*parts, strict=True))).round(3).tolist()))
