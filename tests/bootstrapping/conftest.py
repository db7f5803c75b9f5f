import pytest

import lexbridge as lb
from benchmarks import cipher


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("texts") / f"text.{language}" for language in ("aa", "zu")]
    for side, path in enumerate(paths):
        path.write_text("\n".join(cipher.sentences(5000, side, side)))
    return paths


@pytest.fixture(scope="session")
def glossed(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("glossed") / "aa-zu"
    lb.bootstrap(*texts, folder, network=False, rounds=1)
    return folder
