import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors
from vectors.mock_server import serve

from lexbridge.errors import InputError
from lexbridge.vectors import Vectors, text

BODY = "the 0.5 -1 2e-3\ncafé 1.25 +3 -.5\n猫 7 8 9.5\n"
CLEAN = "3 3\n" + BODY
WORDS, ARRAY = ["the", "café", "猫"], np.float32([[0.5, -1, 2e-3], [1.25, 3, -0.5], [7, 8, 9.5]])
LONG = "".join(f"w{n} {n}.5 -{n} 1\n" for n in range(1000))


@pytest.fixture(params=[29, 1 << 20], autouse=True)
def block_size(request, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", request.param)


@pytest.mark.parametrize("content", [CLEAN, BODY])
@pytest.mark.parametrize(
    "change",
    [
        str,
        str.rstrip,
        lambda s: s.replace("\n", " \n"),
        lambda s: s.replace("\n", " \r\n"),
        lambda s: s.replace(" ", "\t"),
        lambda s: s.replace(" ", "   ").replace("\n", "\n  "),
        lambda s: "\n" * 50 + s.replace("\n", "\n\n \t\r\n"),
        lambda s: "\ufeff" + s,
        lambda s: s.replace("é", "e\u0301"),
        lambda s: gzip.compress(s.encode()),
    ],
)
def test_ordinary_forms_equal_the_clean_file(load, content, change):
    vectors = load(change(content))
    assert (vectors.words, vectors.notes, vectors.total_words) == (WORDS, [], 3)
    assert vectors.format == ("text" if content is CLEAN else "glove")
    np.testing.assert_array_equal(vectors.array, ARRAY)


@pytest.mark.parametrize("header", ["4 3\n", ""])
@pytest.mark.parametrize(
    "word", [*'\xa0\u2009\x85\u2028"# \x01', "a\xa0b", "nan", "1984", ". . .", "new  york", "web 2.0", ""]
)
def test_odd_words_stay_whole(load, header, word):
    vectors = load(f"{header}{word} 4 5 6\n{BODY}")
    assert vectors.words == [word, *WORDS]
    assert vectors[word].tolist() == [4, 5, 6]
    assert len(vectors.notes) == (word == "web 2.0")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("cat 1 2", "short row"),
        ("1984 1 2", "short row"),
        ("cat", "short row"),
        ("cat 1 nan 3", "NaN"),
        ("cat 1 2 -inf", "infinite"),
        ("cat 1 2 1e39", "infinite"),
        ("cat 0,1 0,2 0,3", "'0,1' is not a number"),
        ("new york 1 2", "'york' is not a number"),
    ],
)
def test_bad_rows_name_their_line(load, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        load(f"4 3\n{row}\n{BODY}")
    with pytest.raises(InputError, match=f"line 1002: .*{cause}"):
        load(f"{LONG}\n{row}\n{BODY}")
    assert len(load(f"{LONG}\n{row}\n", max_words=1000)) == 1000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN[:-5], "line 4: .*truncated"),
        ("", "empty"),
        ("0 3\n", "no vectors"),
        ("3 2\n" + BODY, "header says 2 dimensions, but the rows have 3"),
        ("3 999999999\n" + BODY, "65,536 dimensions"),
        (CLEAN.replace("\n", "\r"), "CR alone"),
        ("cat chat\ndog chien\n", "not word vectors"),
        (BODY.replace(" ", ","), "not word vectors"),
        ("0.1\t0.2\t0.3\n-4e-05\t0.5\t0.6\n", "line 1: .*no words"),
        (CLEAN.encode("utf-16"), "line 1: .*--encoding"),
        ("a 1 2\nété 3 4\n".encode("cp1252"), "line 2: .*--encoding"),
    ],
)
def test_broken_files(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_line_limit(load, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE_BYTES", 100)
    with pytest.raises(InputError, match="line 1001: longer than the limit"):
        load(LONG + "x" * (3 << 20))


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_other_encodings(load, encoding):
    assert load(CLEAN.encode(encoding), encoding=encoding).words == WORDS


@pytest.mark.parametrize("claimed", [1, 10**15])
def test_a_wrong_count_is_reported(load, claimed):
    vectors = load(f"{claimed} 3\n{BODY}")
    assert (vectors.words, vectors.total_words) == (WORDS, 3)
    assert vectors.notes[0].startswith(f"the header says {claimed:,} word")


def test_oddities_are_counted_and_logged(load, caplog):
    vectors = load(b"a 1 2\nb\xc3 3 4\na 5 6\nz 0 -0\nc 7 8\n")
    assert vectors.words == ["a", "b\ufffd", "z", "c"]
    assert vectors.array.tolist() == [[1, 2], [3, 4], [0, 0], [7, 8]]
    for note, start in zip(vectors.notes, ["1 word cut", "1 duplicate", "1 all-zero"], strict=True):
        assert note.startswith(start)
    assert caplog.messages == [f"{vectors.origin}: {note}" for note in vectors.notes]


def test_cuts(load):
    spaced = LONG.replace("\n", "\n\n")
    for header, total, whole in [("1000 3\n", 1000, " of 1,000"), ("", None, ""), ("5 3\n", None, "")]:
        vectors = load(header + spaced, max_words=700)
        assert (len(vectors), vectors.words[-1], vectors.total_words) == (700, "w699", total)
        assert vectors.notes == [f"using the first 700{whole} words; raise --max-words for more"]
    assert load(spaced, max_words=1000).notes == []


def test_a_cut_does_not_read_the_rest_of_a_download():
    with serve({"/v": LONG.encode()}, drop_after=6000) as server:
        assert len(Vectors.load(f"{server.url}/v", max_words=100)) == 100
        with pytest.raises(InputError, match="broke off"):
            Vectors.load(f"{server.url}/v")


def test_real_text_equals_gensim(data):
    path = data / "samples/vectors/crime-and-punishment.vec"
    ours, theirs = Vectors.load(path), KeyedVectors.load_word2vec_format(path)
    assert ours.words == theirs.index_to_key
    np.testing.assert_array_equal(ours.array, theirs.vectors)
