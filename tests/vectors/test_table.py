import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from lexbridge.errors import InputError
from lexbridge.vectors import Vectors


def test_the_constructor_cleans_without_touching_its_input():
    words, array = ["e\u0301", "é", "zero"], np.float32([[1, 2], [3, 4], [0, 0]])
    vectors = Vectors(words, array)
    assert (vectors.words, vectors.index, vectors.dim) == (["é", "zero"], {"é": 0, "zero": 1}, 2)
    assert vectors["e\u0301"].tolist() == [1, 2]
    assert "e\u0301" in vectors
    assert "e" not in vectors
    assert len(vectors.notes) == 2
    assert (words, array.tolist()) == (["e\u0301", "é", "zero"], [[1, 2], [3, 4], [0, 0]])


@pytest.mark.parametrize(
    ("words", "array", "cause"),
    [
        (["a"], [[1], [2]], "one row for each word"),
        (["a"], [1], "one row for each word"),
        ("ab", [[1], [2]], "list of strings"),
        ([1], [[1]], "must be strings"),
        (["\ud800"], [[1]], "not valid Unicode"),
        (["a", "b"], [[1], [2, 3]], "real numbers"),
        (["a"], [[1j]], "real numbers"),
        (["a", "b"], [[1], [np.nan]], r"row 2 \('b'\)"),
        (["a"], [[-1e300]], "infinity"),
        (["a"], [[]], "dimensions"),
        ([], np.empty((0, 3)), "no vectors"),
    ],
)
def test_bad_tables(words, array, cause):
    with pytest.raises(InputError, match=cause):
        Vectors(words, array)


def test_coerce(tmp_path):
    vectors = Vectors(list("abc"), np.eye(3))
    vectors.save(tmp_path / "v.vec")
    keyed = KeyedVectors(3)
    keyed.add_vectors(list("abc"), np.eye(3))
    for thing in (vectors, keyed, tmp_path / "v.vec"):
        cut = Vectors.coerce(thing, max_words=2)
        assert (cut.words, cut.array.tolist(), cut.total_words) == (["a", "b"], [[1, 0, 0], [0, 1, 0]], 3)
        assert cut.notes == ["using the first 2 of 3 words; raise --max-words for more"]
        assert Vectors.coerce(thing, max_words=3).notes == []
        with pytest.raises(InputError, match="--max-words"):
            Vectors.coerce(thing, max_words=0)
    assert vectors.head(10).words == vectors.words
    with pytest.raises(InputError, match="from a ndarray"):
        Vectors.coerce(np.eye(3))


def test_a_native_file_needs_only_numpy(tmp_path):
    Vectors(["a"], [[1]]).save(tmp_path / "v.safetensors")
    code = """
import sys, numpy
before = set(sys.modules)
from lexbridge.vectors import Vectors
Vectors.load(sys.argv[1])
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names - {"numpy"})
"""
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "v.safetensors"]) == b"lexbridge\n"
