from collections import Counter

import numpy as np
import pytest

from lexbridge import runtime
from lexbridge.language_model import networks, windows
from lexbridge.language_model.windows import Shape, Stream
from lexbridge.options.language_model import LanguageModelOptions
from lexbridge.text import EncodedText, Tokenizer, passes


@pytest.fixture
def text(corpus, monkeypatch):
    monkeypatch.setattr(passes, "_BLOCK", 50)
    monkeypatch.setattr(passes, "_BLOCKS_IN_A_PORTION", 100)
    monkeypatch.setattr(windows, "_BLOCK", 999)
    return EncodedText.read(corpus, Tokenizer())


def all_windows(corpus, text, shape):
    """By the definition, with None for a window that holds an unknown word."""
    known = {word: place + shape.unknown_token for place, word in enumerate(text.words[: shape.known])}
    for line in corpus.read_text().split("\n"):
        numbers = [known.get(word, 0 if shape.unknown_token else None) for word in line.split()]
        for start in range(len(numbers) - shape.window + 1):
            window = tuple(numbers[start : start + shape.window])
            yield None if None in window else window


@pytest.mark.parametrize("shape", [Shape(5, 60, False), Shape(3, 40, False), Shape(5, 20, True)])
def test_a_pass_visits_every_window_once_and_in_a_new_order(corpus, text, shape):
    every = list(all_windows(corpus, text, shape))
    stream, orders = Stream(text.ids, shape, LanguageModelOptions(), 64), []
    for epoch in (1, 2):
        orders.append([])
        while stream.seen < epoch * len(every):
            orders[-1] += map(tuple, next(stream).windows.tolist())
        assert Counter(orders[-1]) == Counter(filter(None, every))
    assert orders[0] != orders[1]
    assert list(map(tuple, shape.sample(text.ids, 10**6, 0).tolist())) == list(filter(None, every))
    assert not Counter(map(tuple, shape.sample(text.ids, 500, 0).tolist())) - Counter(every)


@pytest.mark.parametrize("network", ["hinge", "softmax"])
@pytest.mark.parametrize(
    ("curriculum", "sizes"),
    [({"curriculum_steps": 3}, [20, 40, 60]), ({"curriculum_sizes": [25, 30]}, [25, 30, 60])],
)
def test_only_admitted_words_are_seen_and_the_last_is_drawn(text, network, curriculum, sizes):
    options = LanguageModelOptions.resolve(
        {"network": network, "negatives": 18, "stage_windows": 9000, **curriculum}
    )
    stream, model = (
        Stream(text.ids, Shape(3, 60, False), options, 16),
        networks.build(60, options, runtime.generator(0)),
    )
    in_windows, in_negatives, step = Counter(), Counter(), 0
    while stream.seen < 27_000:
        batch, step = next(stream), step + 1
        assert batch.admitted == sizes[min((stream.seen - 1) // 9000, 2)]  # counted before filtering
        negatives = model.rivals(len(batch.windows), batch.admitted, runtime.generator(step))
        in_windows[batch.admitted] = max(in_windows[batch.admitted], int(np.max(batch.windows)))
        in_negatives[batch.admitted] = max(in_negatives[batch.admitted], int(negatives.max()))
    assert in_windows == in_negatives == {size: size - 1 for size in sizes}
    assert step * 16 < 20_000
