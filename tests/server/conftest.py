import pytest
from server.fakes import Shouter, serving


@pytest.fixture(scope="session")
def site():
    translators = Shouter(), Shouter("en", "fr"), Shouter("ar", "en", "failed")
    with serving(*translators, max_bytes=100_000) as running:
        yield running
