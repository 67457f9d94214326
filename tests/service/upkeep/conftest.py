import pytest

from tests.support.laptops import laptop


@pytest.fixture
def own(tmp_path):
    with laptop(tmp_path / "data") as one:
        yield one
