import pytest

import lexbridge as lb


@pytest.fixture(scope="session")
def translator(trained):
    return lb.load(trained)
