import pytest


@pytest.fixture
def file(tmp_path):
    """Writes text to a file, byte for byte, and gives its path."""

    def write(text, name="words.txt", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write
