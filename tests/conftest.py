import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def _isolated_environment(tmp_path_factory):
    """Isolate the tests from the developer's git configuration, caches and colour settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TEAM_CREATOR_TRACEBACK", "1")  # otherwise a reader's exception becomes a diagnostic
        for name in ("FORCE_COLOR", "NO_COLOR", "GITHUB_ACTIONS"):
            patch.delenv(name, raising=False)
        yield
