import shutil

import pytest

from tests.impact.support import FILES
from tests.support import commit_files


@pytest.fixture(scope="session")
def impact_template(tmp_path_factory):
    return commit_files(tmp_path_factory.mktemp("impact") / "shop", FILES)


@pytest.fixture
def root(impact_template, tmp_path):
    return shutil.copytree(impact_template, tmp_path / "shop").resolve()
