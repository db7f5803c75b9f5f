import json
import shutil
from collections import Counter

import numpy as np
import pytest
import torch

import lexbridge as lb
from benchmarks import cipher
from lexbridge.bootstrapping import run
from lexbridge.bootstrapping.choosers import Trigrams
from lexbridge.bootstrapping.glossing import spelled
from lexbridge.bootstrapping.judging import merit
from lexbridge.bootstrapping.monolingual import Wordlist
from lexbridge.bootstrapping.noise import noisy
from lexbridge.bootstrapping.table import Table
from lexbridge.bootstrapping.word_by_word import WordByWord
from lexbridge.options.translation import EngineOptions
from lexbridge.text.ragged import Ragged
from lexbridge.text.tokenizer import Tokenizer

SAME = {"rounds": 1, "dim": 48, "batch_tokens": 1024, "encoder_layers": 1, "decoder_layers": 1}


@pytest.fixture
def test_files(tmp_path):
    paths = [tmp_path / f"test.{language}" for language in ("aa", "zu")]
    for side, path in enumerate(paths):
        path.write_text("\n".join(cipher.sentences(50, 99, side)) + "\n")
    return paths


def test_a_cipher_is_broken_and_every_command_takes_the_result(command, glossed, test_files, tmp_path):
    for flags in ([], ["--reverse"]):
        assert json.loads(command("evaluate", glossed, *test_files, "--json", *flags).out)["bleu"] > 85
    assert command("translate", glossed, test_files[1], "--reverse").out[:8] == test_files[0].read_text()[:8]
    word, translation = cipher.PAIRS[3]
    assert command("lookup", glossed, word).out.split("\t")[:2] == [word, translation]
    turned = lb.load(glossed).reversed()
    assert turned.lookup_many([translation], 1, retrieval="csls")[0][0].translation == word
    assert f"{translation}\t{word}\t" in command("dictionary", glossed, "--reverse").out
    (tmp_path / "words.txt").write_text("".join(f"{a} {b}\n" for a, b in cipher.PAIRS))
    assert json.loads(command("evaluate", glossed, tmp_path / "words.txt", "--json").out)["p_at_1"] > 85
    assert command("report", glossed, "-o", tmp_path / "page.html").status == 0
    assert "lexicon, round 1" in (tmp_path / "page.html").read_text()


def test_a_rerun_goes_on_from_the_stages_that_are_done(glossed, texts, test_files, tmp_path, monkeypatch):
    # A cipher is best translated word by word, so the network has to be favoured.
    monkeypatch.setattr(run, "merit", lambda stage: stage["name"] == "back-translation")
    folder = shutil.copytree(glossed, tmp_path / "copy")
    earlier = lb.load(folder).record["history"]["stages"]
    result = lb.bootstrap(*texts, folder, steps=350, validate_every=1000, **SAME)
    *kept, network = result.record["history"]["stages"]
    assert kept == earlier and network["name"] == "back-translation" and network["round_trip_bleu"] > 30
    stored = lb.load(folder)
    assert stored.model and min(stored.evaluate(test_files, reverse=way).bleu for way in (False, True)) > 50
    alone = stored.translate([word for word, _ in cipher.PAIRS[:20]])
    assert sum(word in text.lower() for text, (_, word) in zip(alone, cipher.PAIRS, strict=False)) > 16
    assert lb.train(test_files, init=folder, steps=1).model.two_way
    again = lb.bootstrap(*texts, folder, minutes=0.1, **SAME)
    assert again.alternatives("Aab aac abc.") == stored.alternatives("Aab aac abc.")
    for changed, cause in (({"rounds": 2}, "--rounds"), ({"network": False}, "--overwrite")):
        with pytest.raises(lb.InputError, match=cause):
            lb.bootstrap(*texts, folder, **SAME | changed)


def test_neither_copying_nor_a_stock_sentence_is_preferred_to_translating():
    figures = {"copies": (100, -9.5), "invents": (3.5, -3.3), "glosses": (54, -5.9)}
    merits = {
        name: merit({"round_trip_bleu": bleu, "fluency": fluency})
        for name, (bleu, fluency) in figures.items()
    }
    assert max(merits, key=merits.get) == "glosses"
    assert merit({"round_trip_bleu": 52, "fluency": -3.7}) > merit({"round_trip_bleu": 59, "fluency": -4.4})


def test_unrelated_texts_stop_early_with_advice(command, texts, tmp_path):
    (tmp_path / "other.zu").write_text("\n".join(cipher.sentences(5000, 5, 1, chain=7)))
    done = command("bootstrap", texts[0], tmp_path / "other.zu", "-o", tmp_path / "out", "--no-spelling")
    assert done.status == 3 and "--dictionary" in done.out and "Verdict: failed" in done.out
    assert [stage["name"] for stage in lb.load(tmp_path / "out").record["history"]["stages"]][
        -1
    ] == "alignment"
    used = command("translate", tmp_path / "out", texts[0])
    assert used.status == 0 and "failed" in used.err
    assert command("report", tmp_path / "out", "-o", tmp_path / "page.html").status == 0


def test_a_dictionary_and_parallel_sentences_reach_words_that_the_texts_lack(texts):
    pairs = [
        (f"{a[:-1]} novel.", f"{b[:-1]} neuf.")
        for a, b in zip(cipher.sentences(9, 8, 0), cipher.sentences(9, 8, 1), strict=True)
    ]
    pairs += zip(cipher.sentences(100, 7, 0), cipher.sentences(100, 7, 1), strict=True)
    given = [*cipher.PAIRS[:30], ("rare", "Seldom seen")]
    result = lb.bootstrap(
        *texts, dictionary=given, parallel=pairs, network=False, rounds=0, chooser="ranking"
    )
    assert result.translate(f"{cipher.PAIRS[50][0]} rare novel") == f"{cipher.PAIRS[50][1]} Seldom seen neuf"
    assert [entry.given for entry in (result.lookup("rare")[0], result.lookup(cipher.PAIRS[50][0])[0])] == [
        True,
        False,
    ]


def test_an_alignment_glosses_word_by_word(command, aligned, planted, tmp_path):
    aligned.save(tmp_path / "words")
    (a, x), (b, y) = planted[2][:2]
    (tmp_path / "in.txt").write_text(f"{a.capitalize()}, {b} Unknown %s!\n\n")
    assert (
        command("translate", tmp_path / "words", tmp_path / "in.txt").out
        == f"{x.capitalize()}, {y} Unknown %s!\n\n"
    )


@pytest.mark.parametrize(
    ("source", "words", "expected"),
    [
        ("L'homme rit !", ["the", "man", "laughs", "!"], "The man laughs!"),
        ("The man (tall)", ["l'", "homme", "(", "grand", ")"], "L'homme (grand)"),
        ("Der Mann, der", ["", "man", "", "who"], "Man who"),
    ],
)
def test_a_gloss_has_ordinary_case_and_spacing(source, words, expected):
    assert spelled(Tokenizer().split(source), words, ["!"]) == expected


def test_trigram_chances_add_up_to_one_and_follow_the_text():
    wordlist = Wordlist(list("abcd"), list("abcd"), [])
    trigrams = Trigrams.count(wordlist.numbered(["a b c"] * 9 + ["d b a", "c c", "a x"]), wordlist)
    histories = torch.cartesian_prod(*[torch.arange(wordlist.nothing)] * 2)
    chances = trigrams.log_chances(
        histories, torch.arange(wordlist.nothing + 1).expand(len(histories), -1)
    ).exp()
    torch.testing.assert_close(chances.sum(1), torch.ones(len(histories)))
    assert [int(chances[wordlist.nothing * first + 1].argmax()) for first in (0, 3)] == [2, 0]


def test_the_context_chooses_among_candidates_and_compounds_are_split():
    source, target = (
        Wordlist(words, words, [])
        for words in (["fluss", "geld", "bank"], ["river", "money", "shore", "vault"])
    )
    trigrams = Trigrams.count(target.numbered(["river shore", "money vault"] * 20), target)
    table = Table.of({0: {0: 1.0}, 1: {1: 1.0}, 2: {2: 0.5, 3: 0.5}}, source, target)
    engine = WordByWord("de", source, target, table, trigrams, trigrams)
    found = engine.search(["fluss bank", "Geld bank", "flussbank Otto"], 1, EngineOptions(beam=2))
    assert [best[0].text for best in found] == ["river shore", "Money vault", "river shore Otto"]


def test_noise_moves_whole_words_a_little_and_empties_no_sentence():
    continues, rng = np.arange(20) % 2 == 1, np.random.default_rng(0)
    for sentence in noisy(Ragged.of([list(range(20))] * 50), continues, 0.0, 3.0, rng).tolist():
        assert Counter(sentence) == Counter(range(20)) and [t + 1 for t in sentence[::2]] == sentence[1::2]
        assert max(abs(place - token) for place, token in enumerate(sentence)) <= 4
    assert noisy(Ragged.of([[2, 3, 4]] * 50), continues, 0.99, 0.0, rng).lengths.min() > 0


def test_bad_input_is_refused_before_any_work(command, texts, tmp_path):
    (tmp_path / "short.txt").write_text("One line.\n")
    for pair, cause in (((texts[0], texts[0]), "same"), ((texts[0], tmp_path / "short.txt"), "only 1")):
        done = command("bootstrap", *pair, "-o", tmp_path / "out")
        assert done.status == 2 and cause in done.err and not (tmp_path / "out").exists()
