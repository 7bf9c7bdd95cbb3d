import pytest

from tests.sandbox.shop import write_shop


@pytest.fixture
def shop(tmp_path):
    return write_shop(tmp_path)
