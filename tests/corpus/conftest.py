import pytest

import lexbridge as lb


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file into the working folder, with its line ends as given, and return its name."""
    monkeypatch.chdir(tmp_path)

    def run(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return run


@pytest.fixture
def load(write):
    return lambda name, content, **options: lb.Corpus.load(write(name, content), **options)
