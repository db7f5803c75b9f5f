import json
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import lexbridge as lb
from lexbridge.embedding.skip_gram import SkipGram, gradients, pair_weights


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    """Each line draws on one of eight sets of ten words."""
    random = np.random.default_rng(0)
    lines = [
        " ".join(f"t{topic}w{w}" for w in random.integers(10, size=6))
        for topic in random.integers(8, size=1500)
    ]
    path = tmp_path_factory.mktemp("topics") / "topics.txt"
    path.write_text("\n".join(lines))
    return path


def test_pair_weights_are_word2vecs_random_window_within_a_line():
    lines, expected = [0, 0, 0, 0, 0, 1, 1], np.zeros((7, 7))
    for reach in (1, 2, 3):
        for a in range(7):
            for b in range(7):
                expected[a, b] += (0 < abs(a - b) <= reach and lines[a] == lines[b]) / 3
    np.testing.assert_allclose(pair_weights(torch.tensor([lines]), 3)[0], expected, rtol=1e-6)


def test_the_gradients_equal_autograds():
    random = torch.Generator().manual_seed(0)
    words, contexts = (torch.randn(2, count, 5, generator=random, requires_grad=True) for count in (6, 10))
    pairs, scores = pair_weights(torch.tensor([[0, 0, 0, 1, 1, 1], [2] * 6]), 2), words @ contexts.mT
    noise = 7 * pairs.sum(2) * F.logsigmoid(-scores[..., 6:]).mean(2)
    expected = torch.autograd.grad(
        (pairs * F.logsigmoid(scores[..., :6])).sum() + noise.sum(), [words, contexts]
    )
    with torch.no_grad():
        torch.testing.assert_close(gradients(words, contexts, pairs, 7)[:2], expected)


DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


@pytest.mark.parametrize("device", DEVICES)
def test_words_of_one_topic_are_neighbours(topics, device):
    vectors = lb.embed(topics, epochs=10, sample=0, device=device)
    found = lb.neighbors(vectors, vectors.words, k=9)
    assert all(
        near[:2] == word[:2] for word, best in zip(vectors.words, found, strict=True) for near, _ in best
    )


def test_a_stopped_run_resumes_to_the_same_vectors_and_leaves_only_them(topics, tmp_path, monkeypatch):
    unbroken, real, steps = lb.embed(topics, steps=50), SkipGram.backward, []

    def backward(task, step, factor):
        steps.append(step)
        if len(steps) == 34:
            raise KeyboardInterrupt
        return real(task, step, factor)

    monkeypatch.setattr(SkipGram, "backward", backward)
    with pytest.raises(KeyboardInterrupt):
        lb.embed(topics, tmp_path / "out.vec", steps=50)
    lb.embed(topics, tmp_path / "out.vec", steps=50)
    assert steps[34] == 30
    np.testing.assert_array_equal(lb.Vectors.load(tmp_path / "out.vec").array, unbroken.array)
    assert [file.name for file in tmp_path.iterdir()] == ["out.vec"]


def test_the_text_is_never_the_output_and_stdout_holds_only_vectors(command, corpus, tmp_path, caplog):
    assert "also an input" in command("embed", corpus, "-o", corpus, "--overwrite")[2]
    (tmp_path / "words").write_text("absent\nw1\nw2\n")
    _, out, err = command("embed", corpus, "-o", "-", "--steps", 2, "--vocabulary", tmp_path / "words")
    assert [line.split()[0] for line in out.strip().split("\n")] == ["3", "absent", "w1", "w2"]
    assert "such as 'absent'" in err and "do not come first" in err


def test_the_command(command, corpus, tmp_path):
    output = tmp_path / "xx.bin"
    status, out, err = command(
        "embed", corpus, corpus, "-o", output, "--epochs", 1, "--max-words", 50, "--json"
    )
    assert (status, json.loads(out)["words"], "first 50 of 60" in err) == (0, 50, True)
    counts = [corpus.read_text().split().count(word) for word in lb.Vectors.load(output).words]
    assert counts == sorted(counts, reverse=True)
    assert "--overwrite" in command("embed", corpus, "-o", output)[2]
    assert "too small" in command("embed", corpus, "-o", tmp_path / "none.vec", "--min-count", 10**6)[2]
    status, _, err = command(
        "align", Path(__file__).parents[2] / "LICENSE", output, "-o", tmp_path / "aligned"
    )
    assert (status, "lexbridge embed" in err) == (2, True)
    assert [file.name for file in tmp_path.iterdir()] == ["xx.bin"]
