import json
import shutil

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import lexbridge as lb
from benchmarks.plain_model import PlainModel
from lexbridge import runtime
from lexbridge.language_model import networks
from lexbridge.language_model.ranking import rank
from lexbridge.language_model.windows import Stream
from lexbridge.options.language_model import LanguageModelOptions
from lexbridge.text import EncodedText

SMALL = {"dim": 16, "hidden": 32}


@pytest.fixture(scope="module")
def trained(corpus):
    return lb.train_lm(corpus, steps=300, **SMALL)


def built(words, **options):
    return networks.build(words, LanguageModelOptions.resolve(options), runtime.generator(0))


@pytest.mark.parametrize("network", ["hinge", "softmax"])
def test_a_model_with_constant_scores_ranks_badly(network):
    model = built(501, network=network).requires_grad_(False)
    for weight in model.parameters():
        weight.zero_()
    assert rank(model, np.arange(50, dtype=np.int32).reshape(10, 5)).ranks.tolist() == [251] * 10


@pytest.mark.parametrize("scale", [1, 6])
def test_fast_ranks_equal_brute_force(scale):
    model = built(700, preset="paper").requires_grad_(False)
    model.embeddings *= scale
    model.embeddings[5] = model.embeddings[6]
    windows = torch.randint(700, (40, 5), generator=runtime.generator(1))
    windows[0, -1] = 5
    plain, found = PlainModel.like(model), rank(model, windows.int().numpy())
    assert found.ranks.tolist() == [plain.rank(window) for window in windows]
    assert found.ranks[0] % 1 == 0.5
    np.testing.assert_allclose(found.scores, plain(windows).detach(), atol=1e-5)


def test_the_paper_preset_makes_the_updates_of_a_plain_autograd_loop(corpus):
    options = {"preset": "paper", "curriculum_steps": 1, "valid": corpus, "valid_windows": 20_000}
    first, last = (lb.train_lm(corpus, steps=steps, validate_every=99, **options) for steps in (0, 20))
    plain = PlainModel.like(first.network)
    stream = Stream(EncodedText.read(corpus, first.tokenizer).ids, first.shape, first.options, 512)
    for step in range(20):
        windows = torch.from_numpy(next(stream).windows).long()
        plain.update(windows, torch.randint(60, (512,), generator=runtime.generator(0, 1, step)), step)
    assert not torch.equal(first.network.embeddings, last.network.embeddings)
    torch.testing.assert_close(
        PlainModel.like(last.network).state_dict(), plain.state_dict(), atol=1e-6, rtol=0
    )


def test_with_every_word_a_rival_the_gradients_are_those_of_the_full_softmax(monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    model, windows = built(30, **SMALL), torch.randint(30, (50, 5), generator=runtime.generator(1))
    expected = F.nll_loss(next(model.all_scores(windows[:, :-1])), windows[:, -1])
    gradients = torch.autograd.grad(expected, list(model.parameters()))
    with torch.no_grad():
        loss = model.backward(windows, model.rivals(50, 30, runtime.generator(2)), 30, 1 / 50)
    torch.testing.assert_close(
        [loss, *(weight.grad for weight in model.parameters())], [expected, *gradients]
    )


@pytest.mark.parametrize(
    "options", [{}, {"network": "hinge", "learning_rate": 0.02}, {"unknown_token": True, "max_words": 50}]
)
def test_it_learns_far_more_than_frequency(corpus, options):
    found = lb.train_lm(corpus, steps=400, **SMALL, **options).evaluate(corpus)
    assert found.log_rank < 1.3 < 2.3 < found.frequency_log_rank


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize("network", ["hinge", "softmax"])
def test_it_learns_on_a_gpu(corpus, network):
    assert lb.train_lm(corpus, steps=400, network=network, device="cuda").evaluate(corpus).log_rank < 1.5


def test_log_rank_is_the_mean_over_the_windows_that_exist(trained, tmp_path):
    (tmp_path / "short").write_text("w1 w2 w3 w4 w5 w6\nw1 w2\nw3 w4 unseen w5 w6 w7\n")
    found = trained.evaluate(tmp_path / "short", details=tmp_path / "rows.tsv")
    rows = [line.split("\t") for line in (tmp_path / "rows.tsv").read_text().split("\n")[1:-1]]
    assert [row[:2] for row in rows] == [["w1 w2 w3 w4", "w5"], ["w2 w3 w4 w5", "w6"]]
    orders = [[word for word, _ in best] for best in trained.next_words([row[0] for row in rows], k=60)]
    ranks = [order.index(row[1]) + 1 for order, row in zip(orders, rows, strict=True)]
    assert [(float(row[2]), row[4].split()) for row in rows] == [
        (r, o[:10]) for r, o in zip(ranks, orders, strict=True)
    ]
    assert (found.windows, found.log_rank) == (2, pytest.approx(np.log(ranks).mean()))
    by_frequency = [trained.words.index(word) + 1 for word in ("w5", "w6")]
    assert found.frequency_log_rank == pytest.approx(np.log(by_frequency).mean(), abs=0.05)


def test_real_sentences_score_above_their_reversals(trained, corpus):
    lines = [line for line in corpus.read_text().split("\n") if line.count(" ") > 12][:20]
    forward, backward = trained.score(lines), trained.score(" ".join(line.split()[::-1]) for line in lines)
    assert all(a.score > b.score and a.log_rank < b.log_rank for a, b in zip(forward, backward, strict=True))
    assert [score.words for score in trained.score(["", "unseen", "w1 unseen w2"])] == [0, 0, 2]


def test_a_moved_model_keeps_its_vocabulary_and_scores(trained, corpus, tmp_path):
    trained.save(tmp_path / "here")
    loaded = lb.load(shutil.move(tmp_path / "here", tmp_path / "there"))
    assert (loaded.words, loaded.evaluate(corpus)) == (trained.words, trained.evaluate(corpus))


def test_the_commands_work_together(command, corpus, tmp_path):
    folder, settings = tmp_path / "lm", ["--steps", 40, "--validate-every", 20, "--dim", 8, "--hidden", 8]
    status, out, _ = command(
        "train-lm", corpus, "-o", folder, "--test", corpus, "--details", "--json", *settings
    )
    scores = json.loads(command("evaluate", folder, corpus, "--json")[1])
    assert (status, json.loads(out)["log_rank"]) == (0, scores["log_rank"])
    assert sorted(int(file.stem[5:]) for file in folder.glob("logs/details/*")) == [0, 20, 40]
    (tmp_path / "lines").write_text("w1 w2 w3\n\n")
    scored = [row.split("\t") for row in command("score", folder, tmp_path / "lines")[1].split("\n")[:-1]]
    assert [(row[0], row[3]) for row in scored] == [("w1 w2 w3", "3"), ("", "0")]
    assert command("score", folder, tmp_path / "lines", "--next", "-k", 3)[1].count("w1 w2 w3\t") == 3
    assert command("export", folder, "-o", tmp_path / "lm.vec")[0] == 0
    np.testing.assert_array_equal(lb.Vectors.load(tmp_path / "lm.vec").array, lb.load(folder).vectors.array)
    assert command("report", folder, "-o", tmp_path / "page.html")[0] == 0
    assert (tmp_path / "page.html").read_text("utf-8").count("<polyline") == 6
    assert "'translator' or 'alignment'" in command("lookup", folder, "w1")[2]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a b c\n" * 50, {}, "smaller --window"),
        ("a b c d e f\n" * 50, {"curriculum_sizes": "5,3"}, "rising whole numbers"),
        ("a b c d e f\n" * 50, {"test": "absent.txt"}, "no such file"),
    ],
)
def test_bad_requests_are_explained(tmp_path, text, options, message):
    (tmp_path / "text").write_text(text)
    with pytest.raises(lb.InputError, match=message):
        lb.train_lm(tmp_path / "text", **options)
