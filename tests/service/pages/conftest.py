import pytest

from tests.support.forms import Browser


@pytest.fixture
def signed_in(app):
    return lambda client=None: Browser(app, client)
