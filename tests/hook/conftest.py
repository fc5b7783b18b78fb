import pytest

from tests.hook.shop import install_team


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """An installed team, shared by tests that do not modify it."""
    return install_team(tmp_path_factory.mktemp("shop"))
