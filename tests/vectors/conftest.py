import pytest

from lexbridge.vectors import Vectors


@pytest.fixture
def load(tmp_path):
    """Load bytes or text from a file whose name says nothing about its format."""

    def load(content, **options):
        path = tmp_path / "input"
        path.unlink(missing_ok=True)  # an earlier load may still map it
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Vectors.load(path, **options)

    return load
