import json

import huggingface_hub
import numpy as np
import pytest
import safetensors.numpy
from vectors.mock_server import serve

from lexbridge.errors import InputError
from lexbridge.vectors import Vectors
from lexbridge.vectors.vocabulary import whole_words

TOKENS = ["[PAD]", "[unused0]", "the", "##ing", "Haus", "été"]
TABLE = np.arange(24, dtype=np.float32).reshape(8, 3)  # padded past the vocabulary, as many are
NAME = "bert.embeddings.word_embeddings.weight"


def rows(tokens):
    return {token: row for row, token in enumerate(tokens)}


def weights(table):
    return safetensors.numpy.save(
        {"a.position_embeddings.weight": np.ones((500, 100), np.float32), NAME: table}
    )


WORDPIECE = json.dumps({"model": {"vocab": rows(TOKENS), "continuing_subword_prefix": "##"}}).encode()


@pytest.fixture
def hub(monkeypatch):
    with serve({}, ranges=True) as server:
        url = huggingface_hub.hf_hub_url
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *a, **k: url(*a, **k, endpoint=server.url))
        monkeypatch.setattr(huggingface_hub, "get_token", lambda: "test-token")
        server.add = lambda name, content: server.files.update({f"/o/m/resolve/main/{name}": content})
        yield server


def assert_whole_words(vectors):
    assert vectors.words == ["the", "Haus", "été"]
    np.testing.assert_array_equal(vectors.array, TABLE[[2, 4, 5]])


def test_only_the_embeddings_are_fetched(hub):
    hub.add("tokenizer.json", WORDPIECE)
    hub.add("model.safetensors", "/storage")
    hub.files["/storage"] = weights(TABLE)
    assert_whole_words(Vectors.load("hf:o/m"))
    assert hub.sent < 1000
    assert hub.tokens[-2:] == ["Bearer test-token"] * 2
    cut = Vectors.load("hf:o/m", max_words=2)
    assert (cut.words, cut.total_words) == (["the", "Haus"], 3)
    hub.ranges = False
    assert_whole_words(Vectors.load("hf:o/m@main"))


@pytest.mark.parametrize("dtype", ["F16", "BF16"])
def test_shards_and_short_floats(hub, dtype):
    table = TABLE.astype(np.float16) if dtype == "F16" else TABLE.view(np.uint16)[:, 1::2]
    header = json.dumps({NAME: {"dtype": dtype, "shape": [8, 3], "data_offsets": [0, 48]}}).encode()
    hub.add("vocab.txt", "\r\n".join(TOKENS).encode())
    hub.add("model.safetensors.index.json", json.dumps({"weight_map": {"head": "1", NAME: "2"}}).encode())
    hub.add("2", len(header).to_bytes(8, "little") + header + table.tobytes())
    assert_whole_words(Vectors.load("hf:o/m"))


def test_unusable_models(hub):
    with pytest.raises(InputError, match="hf:OWNER/MODEL"):
        Vectors.load("hf:model")
    for name, content, cause in [
        ("README.md", b"", "no such model"),
        ("tokenizer.json", 401, "HF_TOKEN"),
        ("tokenizer.json", b"[]", "unknown form"),
        ("tokenizer.json", WORDPIECE, "no safetensors"),
        ("model.safetensors", safetensors.numpy.save({"conv": TABLE}), "no input embeddings"),
        ("model.safetensors", weights(TABLE.astype(np.int8)), "quantised"),
        ("model.safetensors", weights(TABLE)[:-40], "truncated"),
    ]:
        hub.add(name, content)
        with pytest.raises(InputError, match=cause):
            Vectors.load("hf:o/m")


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (
            {"vocab": rows(["Ġx", "ing", "Ġthe", "ĠÃ©tÃ©", "ĠÃ", "ĠĠ", "ĠĊ", "ĠÑģ"])},
            {2: "the", 3: "été", 7: "с"},
        ),
        ({"vocab": [[t, 0] for t in ["▁x", "▁", "s", "▁the", "▁▁", "▁<extra_id_0>", "<0x0A>"]]}, {3: "the"}),
        ({"vocab": rows(["x</w>", "th", "the</w>"]), "end_of_word_suffix": "</w>"}, {2: "the"}),
        ({"vocab": {"b": 2, "a": 1, "x": 0}}, {1: "a", 2: "b"}),
    ],
)
def test_markers_are_removed(model, expected):
    found = whole_words({"model": model, "added_tokens": [{"id": 0, "special": True}]})
    assert list(found.items()) == list(expected.items())
