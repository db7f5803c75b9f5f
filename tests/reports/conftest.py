import numpy as np
import pytest

import lexbridge as lb

NAMED = [
    ("Summer", "Été"),
    ("street", "Straße"),
    ("book", "كتاب"),
    ("cat", "猫"),
    ("</script><script>window.hit=1</script>", "<img src=x onerror='window.hit=1'>"),
    ("<!--<script>", '$x$ {{7*7}} "&amp;'),
    ("bell\x07", "\u202eturned"),
]


@pytest.fixture(scope="session")
def pairs():
    return NAMED + [(f"s{row}", f"t{row}") for row in range(len(NAMED), 600)]


@pytest.fixture(scope="session")
def planted(pairs):
    """A rotated copy, with the last 100 pairs given. Rows 100 to 104 all lie next to row 99's translation."""
    random = np.random.default_rng(0)
    x = random.standard_normal((600, 32)).astype(np.float32)
    y = x @ np.linalg.qr(random.standard_normal((32, 32)))[0].astype(np.float32)
    x[100:105] = x[99] + 0.05 * random.standard_normal((5, 32))
    words, translations = zip(*pairs, strict=True)
    sides = lb.Vectors(words, x), lb.Vectors(translations, y)
    return lb.align(*sides, pairs[500:], method="procrustes", spelling=False, source_lang="<b>en", threads=1)
