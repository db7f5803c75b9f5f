import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import toy

import lexbridge as lb
from lexbridge.translation import learner, networks
from lexbridge.translation.lexicon import Lexicon
from lexbridge.translation.practice import real_slots
from lexbridge.translation.tokens import SLOTS, Subwords, Words

ARCHS = ["transformer", "gru", "gru-plain"]
PAIRS = toy.pairs(300)
QUICK = {**toy.SMALL, "validate_every": 1000}


def same_weights(one, other):
    return all(
        np.array_equal(weight, other.model.weights[name]) for name, weight in one.model.weights.items()
    )


@pytest.mark.parametrize("arch", ARCHS)
def test_every_weight_moves(arch):
    model = lb.train(PAIRS, arch=arch, steps=2, weight_decay=0, valid_size=0, **QUICK).model
    before = networks.weights_of(networks.build(model.shape))
    assert [name for name, weight in model.weights.items() if np.array_equal(weight, before[name])] == []


@pytest.mark.parametrize("arch", ARCHS)
def test_each_network_learns_to_reverse(arch):
    rng = np.random.default_rng(0)
    lines = list(
        dict.fromkeys(" ".join(rng.choice(list("abcdefgh"), rng.integers(2, 6))) for _ in range(3000))
    )
    pairs = [(line, line[::-1]) for line in lines]
    translator = lb.train(pairs[100:], arch=arch, steps=250, dropout=0, subword_dropout=0, **QUICK)
    assert (
        np.mean([a == b[::-1] for a, b in zip(translator.translate(lines[:100]), lines, strict=False)]) >= 0.9
    )


def test_it_learns_the_toy_languages_both_ways(translator):
    sources, targets = zip(*toy.pairs(50, seed=9), strict=True)
    assert translator.translate(sources) == list(targets)
    assert translator.translate(targets, reverse=True) == list(sources)
    assert translator.lookup("Cheval")[0].translation == "horse"
    assert translator.lookup("heavy", reverse=True)[0].translation == "lourd"


def test_a_moved_folder_translates_the_same(translator, tmp_path):
    translator.save(tmp_path / "here")
    shutil.move(tmp_path / "here", tmp_path / "there")
    sources = [source for source, _ in PAIRS[:20]]
    assert lb.load(tmp_path / "there").alternatives(sources, 3) == translator.alternatives(sources, 3)


@pytest.mark.parametrize(
    "file", ["weights.safetensors", "forward/model.bin", "sentencepiece.model", "model.json"]
)
def test_a_cut_file_is_named_as_damage(translator, tmp_path, file):
    translator.save(tmp_path / "copy")
    path = tmp_path / "copy/lexbridge-1" / file
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(lb.InputError, match="damaged"):
        lb.load(tmp_path / "copy")


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    settings = {**QUICK, "schedule": "constant", "valid_size": 0, "dropout": 0.1, "subword_dropout": 0.1}
    whole = lb.train(PAIRS, steps=14, **settings)
    lb.train(PAIRS, tmp_path / "run", steps=9, **settings)
    assert same_weights(whole, lb.train(PAIRS, tmp_path / "run", steps=14, **settings))
    with pytest.raises(lb.InputError, match="the corpus"):
        lb.train(PAIRS[1:], tmp_path / "run", steps=20, **settings)


def test_a_longer_budget_keeps_the_size_that_the_first_chose(tmp_path):
    first = lb.train(PAIRS, tmp_path / "run", steps=2, threads=1)
    second = lb.train(PAIRS, tmp_path / "run", steps=4, minutes=600, threads=2)
    assert second.record["settings"] == first.record["settings"]
    assert second.record["metrics"]["steps"] == 4


def test_with_no_limit_it_stops_when_validation_stops_improving():
    history = lb.train(PAIRS[:60], valid=toy.pairs(20, 5), **toy.SMALL | {"validate_every": 10}).record[
        "history"
    ]
    losses = [row["valid_loss"] for row in history["training"]]
    assert len(losses) > 9 and losses[-1] > 0.998 * min(losses[:-1]) and min(losses) < losses[0] / 2


def test_fine_tuning_learns_the_new_and_keeps_the_old(translator):
    corrected = [(source, target.replace("boat", "ship")) for source, target in toy.pairs(400, 3)]
    tuned = lb.train(corrected, init=translator, steps=120, threads=1, validate_every=1000)
    assert tuned.translate("Le chat noir voit le bateau.") == "The black cat sees the ship."
    assert translator.translate("Le chat noir voit le bateau.") == "The black cat sees the boat."
    assert (tuned.source_lang, tuned.target_lang) == ("fr", "en")
    with pytest.raises(lb.InputError, match="--dim is fixed"):
        lb.train(corrected, init=translator, dim=64)


def test_fine_tuning_reads_a_memory_in_the_model_s_direction(translator, tmp_path):
    (tmp_path / "memory.tsv").write_text("en\tfr\n" + "".join(f"{b}\t{a}\n" for a, b in PAIRS))
    tuned = lb.train(tmp_path / "memory.tsv", init=translator, steps=1, threads=1)
    assert tuned.source_lang == "fr" and tuned.record["samples"][0][0].startswith("Le ")


def test_the_classic_recipe_with_pretrained_vectors(tmp_path):
    rng = np.random.default_rng(0)
    sizes = (list(toy.NOUNS), 10), (list(toy.NOUNS.values()), 14)
    source, target = (
        lb.Vectors(words, rng.normal(size=(len(words), dim)).astype("f")) for words, dim in sizes
    )
    corpus = [*PAIRS, ("le chat " * 16, "the cat " * 16)]
    lb.train(
        corpus, tmp_path, preset="classic", source_vectors=source, target_vectors=target, steps=60, threads=1
    )
    classic = lb.load(tmp_path)
    inputs, (weights, sides) = classic.record["inputs"], (classic.model.weights, classic.model.sides)
    assert inputs["dropped"]["too many tokens"] == 1 and inputs["valid_pairs"] == pytest.approx(30, abs=2)
    assert inputs["source_vector_coverage"] == round(100 * 11 / 23, 1)
    np.testing.assert_allclose(
        weights["source_table"][sides[0].vocabulary.pieces.index("chien")] * 10**0.5, source.array[0], 1e-5
    )
    assert not np.allclose(
        weights["target_table"][sides[1].vocabulary.pieces.index("dog")] * 14**0.5, target.array[0], 1e-3
    )
    output = classic.translate("Le chat voit le chien.")
    assert output.startswith("the ") and output.endswith(".") and " ." not in output


@pytest.mark.parametrize(
    "text", ["l'homme n'est pas (là), dit-il : «non»...", "John's 3.5% isn't", "नमस्ते दुनिया।", "我有一只狗。"]
)
def test_both_kinds_of_token_can_be_reversed(text):
    for vocabulary in (Words.learn([text], 100, 1), Subwords.learn(["other text"], 20)):
        assert vocabulary.decode(vocabulary.encode([text])) == [text]


def test_text_without_spaces_is_learned():
    hanzi = dict(
        zip([*toy.NOUNS, *toy.ADJECTIVES, *toy.VERBS, "le"], map(chr, range(0x4E00, 0x4F00)), strict=False)
    )
    pairs = [("".join(hanzi[w] for w in a.lower()[:-1].split()) + "。", b) for a, b in toy.pairs(1500)]
    translator = lb.train(pairs[50:], steps=200, dropout=0, vocabulary_size=90, **QUICK)
    assert translator.evaluate(pairs[:50]).bleu > 80


def test_placeholders_in_the_corpus_become_matching_slots():
    source, target = real_slots("{a} gave %s to <b>{b}</b>.", "<b>{b}</b> a reçu %s de {a} {c}x.")
    assert source == f"{SLOTS[0]} gave {SLOTS[1]} to {SLOTS[2]}."
    assert target.startswith(f"{SLOTS[2]} a reçu {SLOTS[1]} de") and "{" not in target


def test_the_lexicon_finds_the_planted_words():
    there, _ = Lexicon.both_ways(*zip(*PAIRS, strict=True))
    planted = toy.NOUNS | toy.ADJECTIVES | toy.VERBS
    assert {word: there.lookup(word, 1)[0].translation for word in planted} == planted


def test_two_processes_train_one_model(tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS))
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in QUICK.items()]
    job = [
        "-m",
        "lexbridge",
        "train",
        tmp_path / "pairs.tsv",
        "-o",
        tmp_path / "run",
        "--steps=30",
        "--dropout=0",
        *flags,
    ]
    subprocess.run([*launch, *job], check=True, capture_output=True)
    together, alone = (
        t.record["metrics"]
        for t in (lb.load(tmp_path / "run"), lb.train(PAIRS, steps=30, dropout=0, **QUICK))
    )
    assert together["valid_loss"] == pytest.approx(alone["valid_loss"], rel=0.03)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("arch", ARCHS)
def test_on_cuda(arch):
    translator = lb.train(toy.pairs(2000), arch=arch, steps=300, device="cuda", **QUICK)
    assert translator.evaluate(toy.pairs(50, 9), device="cuda").bleu > 70


def test_gradients_are_clipped_only_once_the_processes_have_added_them_up(monkeypatch):
    lengths, backward = [], learner.Learner.backward

    def note(weights):
        lengths.append(float(torch.cat([weight.grad.flatten() for weight in weights]).norm()))

    def noting(self, *arguments):
        loss = backward(self, *arguments)
        note(self.network.parameters())
        self.optimizers[0].register_step_post_hook(lambda *_: note(self.network.parameters()))
        return loss

    monkeypatch.setattr(learner, "_LONGEST_GRADIENT", 0.01)
    monkeypatch.setattr(learner.Learner, "backward", noting)
    lb.train(PAIRS, arch="gru", steps=1, valid_size=0, **QUICK)
    assert lengths[0] > 0.1 and lengths[1] == pytest.approx(0.01, rel=1e-3)
