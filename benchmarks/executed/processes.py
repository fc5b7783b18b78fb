"""Runs a shell script with a temporary HOME, optionally without a network."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

# The PID namespace also ends daemons that leave the process group.
_UNSHARE = ("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_POLL_SECONDS = 1
# The caller's toolchain, registry and certificate settings. No other variable is inherited.
_INHERITED = re.compile(
    r"PATH|JAVA_HOME|RUSTUP_HOME|GO(PROXY|TOOLCHAIN|FLAGS)|CARGO_NET_\w+|NODE_EXTRA_CA_CERTS|\w+_CA_BUNDLE"
    r"|(SSL|PIP|UV|POETRY|PDM|NPM_CONFIG|PNPM_CONFIG|YARN|BUN_CONFIG|COREPACK|COMPOSER|HEX)_\w+",
    re.IGNORECASE,
)
_CACHE_VARIABLES = (
    "PIP_CACHE_DIR", "UV_CACHE_DIR", "POETRY_CACHE_DIR", "PDM_CACHE_DIR", "npm_config_cache", "npm_config_store_dir",
    "pnpm_config_store_dir", "YARN_CACHE_FOLDER", "BUN_INSTALL_CACHE_DIR", "COREPACK_HOME", "GOCACHE", "GOMODCACHE",
)  # fmt: skip
# Without a network, package managers use their cache or fail at once, and do not retry.
_OFFLINE_VARIABLES = frozendict(UV_OFFLINE="1", npm_config_offline="true", PIP_NO_INDEX="1")


@dataclass(frozen=True)
class Execution:
    exit_code: int | None  # None if the process was stopped
    output: str
    seconds: float = 0


def create_environment(home: Path, cache_directory: Path) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)},
        **{name: str(cache_directory / name.lower()) for name in _CACHE_VARIABLES},
        "HOME": str(home),
        "PATH": f"{home / 'venv/bin'}{os.pathsep}{os.environ['PATH']}",
        "LANG": "C.UTF-8",
        "PYTHONUNBUFFERED": "1",
        "MAVEN_OPTS": f"-Duser.home={home}",  # the JVM ignores HOME
        "POETRY_VIRTUALENVS_PATH": str(home / "poetry"),  # the default is inside the shared cache
        "PIP_REQUIRE_VIRTUALENV": "1",
        "DOCKER_HOST": f"unix://{home}/absent.sock",  # a network namespace does not hide the engine's socket
        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD": "1",
        "PUPPETEER_SKIP_DOWNLOAD": "1",
        "CYPRESS_INSTALL_BINARY": "0",
    }


def run_script(
    script: str,
    cwd: Path,
    environment: Mapping[str, str],
    timeout: float,
    *,
    has_network: bool = False,
    should_stop: Callable[[str, float], bool] = lambda output, seconds: False,
) -> Execution:
    """Run `script` until it exits, `timeout` expires or `should_stop(output, seconds)` is true; then kill its group."""
    argv = ["bash", "-c", script]
    if not has_network:
        argv = [*_UNSHARE, "bash", "-c", 'ip link set lo up && "$@"; exit', "bash", *argv]
        environment = {**environment, **_OFFLINE_VARIABLES}
    start = time.monotonic()
    with tempfile.NamedTemporaryFile("ab") as log:

        def read_output() -> str:
            return _ESCAPE_SEQUENCE.sub("", Path(log.name).read_text(encoding="utf-8", errors="replace"))

        process = subprocess.Popen(
            argv, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        exit_code = None
        try:
            while exit_code is None and (seconds := time.monotonic() - start) < timeout:
                if should_stop(read_output(), seconds):
                    break
                with contextlib.suppress(subprocess.TimeoutExpired):
                    exit_code = process.wait(min(_POLL_SECONDS, timeout))
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return Execution(exit_code, read_output(), round(time.monotonic() - start, 1))
