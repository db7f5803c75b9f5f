import gzip
import io
import unicodedata

import numpy as np
import pytest
import safetensors.numpy
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lexbridge.errors import InputError
from lexbridge.vectors import FORMATS, Vectors, read_trusted, write_native

ODD = ["\xa0", "a\u2009b", "\x85", "\u2028", '"', "#", "nan", "12", "猫"]


@pytest.fixture
def vectors():
    words = ODD + [f"w{n}" for n in range(291)]
    return Vectors(words, np.random.default_rng(0).standard_normal((300, 5)))


def assert_same(ours, words, array):
    assert ours.words == words
    assert ours.array.tobytes() == array.tobytes()


@st.composite
def tables(draw):
    word = (st.text(max_size=6) | st.text("a1. ", max_size=4)).map(lambda w: unicodedata.normalize("NFC", w))
    words = draw(st.lists(word, min_size=1, max_size=6, unique=True))
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    return words, draw(arrays(np.float32, (len(words), draw(st.integers(1, 5))), elements=numbers))


@pytest.mark.parametrize("format", FORMATS)
@given(table=tables())
def test_every_word_and_bit_survives_or_is_refused(tmp_path_factory, format, table):
    path = tmp_path_factory.getbasetemp() / "round-trip"
    try:
        Vectors(*table).save(path, format)
    except InputError:
        assert format != "native"
        assert any(set(word) & set(" \t\r\n\ufeff") or word.isdigit() or not word for word in table[0])
    else:
        assert_same(Vectors.load(path), *table)


@pytest.mark.parametrize(
    ("name", "format"),
    [("v.vec", "text"), ("v.TXT.gz", "text"), ("v.bin.xz", "binary"), ("v.safetensors.bz2", "native")],
)
def test_the_suffix_chooses_the_format(tmp_path, vectors, name, format):
    vectors.save(tmp_path / name)
    loaded = Vectors.load(tmp_path / name)
    assert loaded.format == format
    assert_same(loaded, vectors.words, vectors.array)


@pytest.mark.parametrize("format", FORMATS)
def test_many_blocks_stay_in_order(tmp_path, format):
    bits = np.random.default_rng(0).integers(0, 0x7F800000, (1500, 400), np.uint32)
    words, array = [f"w{n}" for n in range(1500)], bits.view(np.float32)
    Vectors(words, array).save(tmp_path / "v", format)
    assert_same(Vectors.load(tmp_path / "v"), words, array)


@pytest.mark.parametrize("format", ["text", "glove", "binary"])
def test_gensim_reads_what_we_write(tmp_path, vectors, format):
    vectors.save(tmp_path / "v", format)
    options = {"binary": format == "binary", "no_header": format == "glove"}
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v", **options)
    assert_same(vectors, theirs.index_to_key, theirs.vectors)


@pytest.mark.parametrize("format", ["text", "glove", "native"])
def test_spaces_in_words(tmp_path, format):
    words = ["new york", " ", ". . .", "web 2.0"]
    Vectors(words, np.eye(4)).save(tmp_path / "v", format)
    assert Vectors.load(tmp_path / "v").words == words


@pytest.mark.parametrize(
    ("word", "options", "cause"),
    [
        ("a b", {"format": "binary"}, "cannot hold the word 'a b'"),
        ("a\nb", {"format": "text"}, "cannot hold"),
        ("a ", {"format": "text"}, "cannot hold"),
        ("web 2", {"format": "glove"}, "cannot hold"),
        ("a", {"format": "csv"}, "unknown format"),
        ("a", {}, r"\.npy names no format"),
        ("a", {"format": "text", "half": True}, "only the native"),
        ("a", {"format": "native", "half": True}, "too large for float16"),
    ],
)
def test_refusals_leave_the_old_file(tmp_path, word, options, cause):
    path = tmp_path / "old.npy"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match=cause):
        Vectors([word], [[1, -1e6]]).save(path, **options)
    assert path.read_bytes() == b"old"


def native(vectors, **options):
    stream = io.BytesIO()
    write_native(vectors, stream, **options)
    return stream.getvalue()


def test_native_is_safetensors(load, vectors):
    theirs = safetensors.numpy.load(native(vectors))
    assert theirs["words"].tobytes().split(b"\xff")[:300] == [word.encode() for word in vectors.words]
    np.testing.assert_array_equal(theirs["vectors"], vectors.array)
    rewritten = safetensors.numpy.save(theirs, {"kind": "lexbridge-vectors", "version": "1"})
    for content in (native(vectors), rewritten, gzip.compress(rewritten)):
        assert_same(load(content, max_words=20), vectors.words[:20], vectors.array[:20])


def test_native_is_mapped(tmp_path, vectors):
    path = tmp_path / "v.safetensors"
    vectors.save(path)
    for loaded in (Vectors.load(path), read_trusted(path)):
        assert isinstance(loaded.array, np.memmap)
        assert not loaded.array.flags.writeable
        loaded.save(path)  # over the file that it maps
        assert_same(loaded, vectors.words, vectors.array)


def test_half(load, vectors):
    expected = vectors.array.astype(np.float16).astype(np.float32)
    assert_same(load(native(vectors, half=True)), vectors.words, expected)


def test_damaged_native_files(tmp_path, vectors):
    content, path = native(vectors), tmp_path / "v"
    for damaged, cause in [
        (content[:-1], "truncated"),
        (content[:30], "truncated"),
        (gzip.compress(content[:-1]), "truncated"),
        (content.replace(b'"version": "1"', b'"version": "2"'), "newer lexbridge"),
        (content.replace(b"[300, 5]", b"[900, 5]"), "corrupt"),
        (content.replace(b'"shape"', b'"sha}e"'), "corrupt"),
        (content.replace(b"\xff", b"x"), "corrupt"),
        (safetensors.numpy.save({"weight": vectors.array}), "hf:OWNER/MODEL"),
    ]:
        path.write_bytes(damaged)
        for reader in (Vectors.load, read_trusted):
            with pytest.raises(InputError, match=cause):
                reader(path)


def test_a_binary_file_that_would_pass_for_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot hold"):
        Vectors([""], [[6.145844e16]]).save(tmp_path / "v.bin")
