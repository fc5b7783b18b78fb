import warnings

import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    base = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(base))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return base / "team-creator"


@pytest.fixture(autouse=True)
def allow_fork_with_threads():
    """Allow forking in a multi-threaded process, because the test git servers and Dask clients start threads."""
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
