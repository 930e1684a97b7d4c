import pytest
from web.conftest import browser, page, running, serve  # noqa: F401


@pytest.fixture(scope="package")
def dcs():
    """A client of a server that has only the Carrot2 endpoints."""
    with running("--stateless") as client:
        yield client
