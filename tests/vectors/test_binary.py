import gzip
import io
import pickle
import struct
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model

from lexbridge.errors import InputError
from lexbridge.vectors import Vectors

AWKWARD = b"\n \n?" + b"  \n\xbf"  # numbers that hold spaces and newlines


def word2vec(end=b"\n", count=3, last=b"dog"):
    rows = [
        b"a " + AWKWARD,
        "été ".encode() + struct.pack("<2f", 1, 2),
        last + b" " + struct.pack("<2f", 3, 4),
    ]
    return b"%d 2\n" % count + end.join(rows) + end


@pytest.mark.parametrize("end", [b"\n", b""])
def test_word2vec(load, end):
    vectors = load(word2vec(end))
    assert (vectors.words, vectors.format, vectors.notes) == (["a", "été", "dog"], "binary", [])
    assert vectors.array.tobytes() == AWKWARD + struct.pack("<4f", 1, 2, 3, 4)
    cut = load(word2vec(end), max_words=2)
    assert (len(cut), cut.total_words) == (2, 3)
    assert load(word2vec(end), max_words=3).notes == []


def test_word2vec_faults(load):
    assert "header says" in load(word2vec(count=10**12)).notes[0]
    assert len(load(word2vec(count=1))) == 3
    assert "1 word cut" in load(word2vec(last=b"caf\xc3")).notes[0]
    assert load(word2vec(last=b"\xe9a"), encoding="latin-1").words[2] == "éa"
    for content, cause in [
        (word2vec()[:-3], "truncated"),
        (word2vec(last=b"\xe9a"), "word 3 .*--encoding"),
        (word2vec(b"")[:-4] + struct.pack("<f", np.nan), "row 3 .*NaN"),
    ]:
        with pytest.raises(InputError, match=cause):
            load(content)


@pytest.fixture(scope="module", params=[(3, 6), (1, 2), (0, 0)])
def fasttext(request, tmp_path_factory):
    sentences = [["a", "aaaaaaaa", "été", "猫", "😀x", "walking"]]
    shortest, longest = request.param
    model = FastText(vector_size=4, min_count=1, min_n=shortest, max_n=longest, bucket=17)
    model.build_vocab(sentences)
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    save_facebook_model(model, str(path))
    return path.read_bytes(), model.wv


def test_fasttext_equals_gensim(load, fasttext):
    content, theirs = fasttext
    old = content[8:84] + content[92:].replace(b"\0" + matrix_header(theirs), matrix_header(theirs), 1)
    for form in (content, gzip.compress(content), old):
        for limit in (None, 4):
            ours = load(form, max_words=limit)
            assert (ours.words, ours.format, ours.total_words) == (theirs.index_to_key[:limit], "fasttext", 6)
            np.testing.assert_allclose(ours.array, theirs.vectors[:limit], atol=1e-7)


def matrix_header(keyed):
    return struct.pack("<2q", len(keyed) + keyed.bucket, keyed.vector_size)


def test_fasttext_faults(load, fasttext):
    content, theirs = fasttext
    header = matrix_header(theirs)
    many = content[:64] + struct.pack("<2i", 2**31 - 1, 2**31 - 1) + content[72:]
    for broken, cause in [
        (content.replace(b"\0" + header, b"\1" + header, 1), "quantised"),
        (content.replace(header, struct.pack("<2q", 10**15, 4), 1), "corrupt"),
        (content[: content.index(header) + 40], "truncated"),
        (content[:100], "truncated"),
        (many, "truncated"),
        (gzip.compress(many), "truncated"),
    ]:
        with pytest.raises(InputError, match=cause):
            load(broken)


@pytest.mark.parametrize("name", ["crime-and-punishment", "lee_fasttext_new", "non_ascii_fasttext"])
def test_real_fasttext_equals_gensim(data, name):
    path = data / f"samples/vectors/{name}.bin"
    ours, theirs = Vectors.load(path), load_facebook_vectors(str(path))
    assert ours.words == theirs.index_to_key
    same = [word != "</s>" for word in ours.words]  # gensim gives it n-grams, and fastText does not
    np.testing.assert_allclose(ours.array[same], theirs.vectors[same], atol=1e-5)


def test_real_fasttext_equals_its_own_text_export(data):
    model, text = (
        Vectors.load(data / f"samples/vectors/crime-and-punishment.{end}") for end in ("bin", "vec")
    )
    np.testing.assert_allclose(model.array, text.array, atol=1e-5)


@pytest.mark.parametrize("name", ["high_precision.kv", "poincare_vectors"])
def test_real_word2vec_equals_gensim(data, name):
    path = data / f"samples/vectors/{name}.bin"
    ours, theirs = Vectors.load(path), KeyedVectors.load_word2vec_format(path, binary=True)
    assert ours.words == theirs.index_to_key
    np.testing.assert_array_equal(ours.array, theirs.vectors)


def zipped(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "a 1 2")
    return stream.getvalue()


def test_other_files_are_named_and_not_opened(load):
    for content, cause in [
        *((pickle.dumps({"a": 1}, protocol), "pickle.*save_word2vec_format") for protocol in (0, 2, 5)),
        (zipped("vectors/data.pkl"), "pickle"),
        (zipped("glove.txt"), "zip archive"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"),
    ]:
        with pytest.raises(InputError, match=cause):
            load(content)
