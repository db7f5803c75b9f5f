import json
import unicodedata
from pathlib import Path

import pytest

import lexbridge as lb
from lexbridge.corpus import splits_for_training
from lexbridge.options.corpus import CorpusFileOptions, CorpusOptions


def numbered(count):
    return [(f"phrase {n}", f"sentence {n}") for n in range(count)]


def kept(pairs, **options):
    splits = lb.prepare(pairs, valid_size=0, test_size=0, **options)
    return list(splits.train), splits.dropped


def test_each_drop_is_counted_by_reason():
    good = ("un été", "a summer")
    twin = (unicodedata.normalize("NFD", "un  été"), "a summer")
    pairs = [good, twin, ("un", "a b"), ("a b", ""), ("a b", "c d e f g"), ("a " * 7, "b " * 6)]
    reasons = ["duplicate", "too short", "blank side", "length ratio", "too long"]
    assert kept(pairs, min_length=2, max_length=6, max_ratio=2) == ([good], dict.fromkeys(reasons, 1))


def test_questions_that_begin_with_wh():
    pairs = [("Who is it? Tell me.", "Qui est-ce ? Dis-moi."), ("Is it?", "Oui ?"), ("Why?", "Parce que.")]
    patterns = {"source_pattern": r"^Wh[^.?!]*\?", "target_pattern": r"^[^.?!]*\?"}
    assert kept(pairs, **patterns) == (pairs[:1], {"source pattern": 1, "target pattern": 1})
    assert kept(pairs, **patterns, keep_match=True)[0] == [("Who is it?", "Qui est-ce ?")]


def test_defaults_keep_good_pairs_and_their_words_whole():
    english = "I am going to the market with my friends tomorrow morning to buy some fruit."
    unspaced = [
        (english, "我明天早上要和朋友们一起去市场买水果。"),
        (english, "พรุ่งนี้เช้าฉันจะไปตลาดกับเพื่อนเพื่อซื้อผลไม้"),
    ]
    assert kept(unspaced, max_ratio=2, min_length=5) == (unspaced, {})
    others = [("Undo", "Annuler la dernière action"), ("OK", "好"), ("word " * 250, "mot " * 310)]
    assert kept(others) == (others, {})
    marked = [("Hindi", "हिन्दी"), ("President", "A\u0300a\u0300re\u0323"), ("language", "ñe'ẽ")]
    assert kept(marked, max_length=1) == (marked, {})


@pytest.mark.parametrize("seed", range(3))
def test_no_source_is_on_two_sides(seed):
    forms = ("été {}", "ÉTÉ  {}", "e\u0301te\u0301 {}")
    pairs = [(form.format(n), f"summer {n} {k}") for n in range(40) for k, form in enumerate(forms)]
    splits = lb.prepare(pairs, valid_size=0.25, test_size=12, seed=seed)
    parts = splits.train, splits.valid, splits.test
    assert [len(part) for part in parts] == [78, 30, 12]
    assert sum(len({source.split()[1] for source in part.sources}) for part in parts) == 40
    assert sorted(pair for part in parts for pair in part) == sorted(pairs)


def test_the_seed_decides_the_split():
    first, again, other = (lb.prepare(numbered(200), seed=seed).valid.fingerprint for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("pairs", "valid"), [(1, 0), (2, 1), (10, 1), (200, 10), (21_000, 1000)])
def test_default_validation_size(pairs, valid):
    splits = splits_for_training(numbered(pairs), None, CorpusOptions(), 0)
    assert (len(splits.train), len(splits.valid), len(splits.test)) == (pairs - valid, valid, 0)


def test_given_validation_is_unfiltered_and_kept_out_of_training():
    valid = lb.Corpus([("x", "PHRASE 3"), ("x " * 500, "y")], "en", "fr")
    splits = splits_for_training(lb.Corpus(numbered(10), "fr", "en"), valid, CorpusOptions(), 0)
    assert splits.valid.sources == ["PHRASE 3", "y"] and "phrase 3" not in splits.train.sources
    assert splits.dropped == {"source is held out": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_length": 5}, "no pair is left .*10 too short"),
        ({"valid_size": 10}, "leaves none to train on; lower --valid-size"),
        ({"test_size": 2.5}, "--test-size must be a share"),
        ({"source_pattern": "("}, "--source-pattern is not a regular expression"),
        ({"keep_match": True}, "needs a pattern"),
        ({"max_ratio": 0.5}, "at least 1"),
    ],
)
def test_impossible_options_leave_nothing_behind(tmp_path, options, message):
    with pytest.raises(lb.InputError, match=message):
        lb.prepare(numbered(10), tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("value", [None, [("a", None)], [("a", "b", "c")], [], {"a": "b"}])
def test_what_is_no_corpus(value):
    with pytest.raises(lb.InputError):
        lb.prepare(value)


def test_a_prepared_folder_keeps_its_splits_and_every_character(tmp_path):
    pairs = [(f" {s}\n\tsuite\r", f"\ufeff{t}\u2028" + " long" * 450) for s, t in numbered(20)]
    made = lb.prepare(lb.Corpus(pairs, "fr", "en"), tmp_path / "a", max_length=0, max_ratio=0, test_size=4)
    folder = (tmp_path / "a").rename(tmp_path / "moved")
    found = splits_for_training(folder, None, CorpusOptions(), seed=7)
    for name in ("train", "valid", "test"):
        assert list(getattr(found, name)) == list(getattr(made, name))
    assert lb.Corpus.coerce(folder, CorpusFileOptions(source_lang="en"), "test").sources == made.test.targets
    assert lb.prepare(folder, max_length=0, max_ratio=0).summary()["pairs"] == 20
    assert next(folder.glob("*/test.fr")).read_bytes().count(b"\n") == 4


def test_prepare_and_info_commands(write, command):
    table = write("in/a.tsv", "fr\ten\n" + "".join(f"{s}\t{t}\n" for s, t in numbered(40) + numbered(2)))
    facts = json.loads(command("prepare", table, "-o", "out", "--json")[1])
    assert (facts["pairs"], facts["train"], facts["dropped"]) == (40, 36, {"duplicate": 2})
    french, english = (Path(file).read_text() for file in facts["files"]["train"])
    assert french.replace("phrase", "sentence") == english and english.count("\n") == 36
    for paths, pairs in (["out"], 40), ([table], 42), (["in"], 42), (facts["files"]["valid"], 2):
        found = json.loads(command("info", *paths, "--json")[1])
        assert (found["kind"], found["pairs"], found["source_lang"]) == ("corpus", pairs, "fr")
    assert command("prepare", table, "-o", "out")[0] == 2
    assert "2 dropped: duplicate" in command("prepare", table, "-o", "out", "--overwrite")[1]


def test_word_level_commands_refuse_unspaced_text_that_prepare_takes(write, command):
    chinese = write("a.zh", "".join(f"我明天早上要和朋友们一起去市场买水果{n}\n" for n in range(30)))
    assert command("prepare", chinese, write("a.en", "I will buy fruit.\n" * 30), "-o", "out")[0] == 0
    status, _, error = command("embed", chinese, "-o", "a.vec")
    assert status == 2 and "segmented" in error
