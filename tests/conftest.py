import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real vectors and dictionaries."""
    folder = os.environ.get("LEXBRIDGE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("LEXBRIDGE_DATA does not name the folder of real data")
    return Path(folder)
