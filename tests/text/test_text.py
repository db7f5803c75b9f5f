import gzip
import lzma
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbridge import InputError
from lexbridge.text import END, EncodedText, Tokenizer, encoded
from lexbridge.text.vocabulary import read_vocabulary


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("Hello, world!", "Hello , world !"),
        ("L'homme qu’il aime aujourd'hui", "L' homme qu’ il aime aujourd'hui"),
        ("John's dogs' don't 'go'", "John 's dogs ' don't ' go '"),
        ("Mba'éichapa ñe'ẽ ha'e g̃uahẽ", "Mba'éichapa ñe'ẽ ha'e g̃uahẽ"),
        ("м'яч o'zbek", "м'яч o'zbek"),
        ("हिन्दी भाषा है।", "हिन्दी भाषा है ।"),
        ("Ọ̀rọ̀ Yorùbá.", "Ọ̀rọ̀ Yorùbá ."),
        ("می\u200cخواهم، بروم", "می\u200cخواهم ، بروم"),
        ("cafe\u0301\u00a0: 👩\u200d👩\u200d👧 12%", "café : 👩\u200d👩\u200d👧 12 %"),
    ],
)
def test_words_stay_whole(line, tokens):
    assert Tokenizer().tokens(line) == tokens.split(" ")


@given(st.text() | st.text("ls'’é\u0301 \t\u2028\x1c.-"), st.booleans())
def test_splitting_is_reversible(line, tokenized):
    tokenizer = Tokenizer(tokenized=tokenized)
    assert tokenizer.join(tokenizer.split(line)) == line


def test_the_options_for_case_and_for_tokenised_text():
    assert Tokenizer(lowercase=True).tokens("İyi Tag.") == ["iyi", "tag", "."]
    assert Tokenizer(tokenized=True).tokens("U.S. <num>  a-b") == ["U.S.", "<num>", "a-b"]


def decoded(text):
    words = [*text.words, "?"]
    return " ".join("|" if number == END else words[number] for number in text.ids).rstrip(" |")


def test_files_as_people_save_them_encode_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(encoded, "_BLOCK", 3)
    monkeypatch.setattr(encoded, "_MOST_CHUNKS", 2)
    monkeypatch.setattr(encoded, "_LONG_LINE", 2)
    (tmp_path / "a.gz").write_bytes(gzip.compress("\ufeffb a, a\r\n".encode()))
    (tmp_path / "b.xz").write_bytes(lzma.compress("c\u2028a\rb\x0c b\ta".encode()))
    text = EncodedText.read([tmp_path / "a.gz", tmp_path / "b.xz"], Tokenizer())
    assert decoded(text) == "b a , a | c a b b a"
    assert (text.words, text.counts.tolist()) == (["a", "b", ",", "c"], [4, 3, 1, 1, 0])


def test_counts_equal_a_counters(corpus):
    text = EncodedText.read(corpus, Tokenizer())
    assert dict(zip(text.words, text.counts, strict=False)) == Counter(corpus.read_text().split())
    assert (np.diff(text.counts) <= 0).all()


def test_a_vocabulary_file_sets_the_words_and_their_order(tmp_path):
    (tmp_path / "words").write_text("B\t1,200\n\nabsent 3\na\n")
    (tmp_path / "text").write_text("a b c a")
    text = EncodedText.read(
        tmp_path / "text",
        Tokenizer(),
        words=read_vocabulary(tmp_path / "words", Tokenizer(lowercase=True), "utf-8"),
    )
    assert (decoded(text), text.counts.tolist()) == ("a b ? a", [1, 0, 2, 1])
    with pytest.raises(InputError, match="line 1: expected one word"):
        read_vocabulary(tmp_path / "text", Tokenizer(), "utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("我们今天去公园散步，天气非常好。\n".encode(), "segmented first"),
        ("วันนี้อากาศดีมากเราจึงไปเดินเล่นที่สวน\n".encode(), "segmented first"),
        (b" \n\n", "holds no words"),
        (b"one\rtwo\rthree\r", "CR alone"),
        (b"ok\ncaf\xe9", "line 2.*--encoding"),
        ("text".encode("utf-16-le"), "NUL"),
    ],
)
def test_unusable_text_is_explained(tmp_path, content, message):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(InputError, match=message):
        EncodedText.read(tmp_path / "text", Tokenizer())


def test_segmented_chinese_is_read(tmp_path):
    (tmp_path / "text").write_text("我们 今天 去 公园 散步", encoding="utf-8")
    assert len(EncodedText.read(tmp_path / "text", Tokenizer()).words) == 5
