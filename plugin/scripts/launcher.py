"""Run the team-creator CLI of this plugin's version, installing it from the project's source if necessary.

Uses only the standard library and Python 3.9, so that it can report a missing or outdated Python.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

NAME = "team-creator"
PLUGIN = Path(__file__).resolve().parent.parent
VERSION = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text("utf-8"))["version"]
BAD_INPUT, NEEDS_CONSENT = 2, 3

_SOURCE_PATHS = ("pyproject.toml", "README.md", "LICENSE", "team_creator", "templates")
_PYTHON_NAMES = ("python3.15", "python3", "python")
_PROBE_VARIABLE = "TEAM_CREATOR_LAUNCHER_PROBE"  # stops a launcher on PATH from responding as the CLI
_PROBE_TIMEOUT = 30
_LOG_LINES = 12


class LaunchError(Exception):
    """An installation problem that the user must fix."""


def find_plugins_directory() -> tuple[Path, str]:
    """Return Claude Code's plugins directory and the marketplace name. The Bash tool exports neither."""
    if PLUGIN.parent.parent.parent.name == "cache":  # plugins/cache/MARKETPLACE/NAME/VERSION
        return PLUGIN.parents[3], PLUGIN.parents[1].name
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "plugins", NAME


def get_data_directory() -> Path:
    """Return `${CLAUDE_PLUGIN_DATA}`, which persists across updates and is deleted on uninstall."""
    plugins, marketplace = find_plugins_directory()
    return plugins / "data" / re.sub(r"[^\w-]", "-", f"{NAME}-{marketplace}")


def find_source() -> Path:
    """Return the project source of VERSION: the plugin's parent directory, or the marketplace's git clone."""
    plugins, marketplace = find_plugins_directory()
    candidates = [PLUGIN.parent, plugins / "marketplaces" / marketplace]
    try:
        marketplaces = json.loads((plugins / "known_marketplaces.json").read_text("utf-8"))
        candidates.append(Path(marketplaces[marketplace]["installLocation"]))
    except (OSError, ValueError, LookupError, TypeError):
        pass
    sources = [path for path in candidates if all((path / name).exists() for name in _SOURCE_PATHS)]
    for source in sources:
        if f'VERSION = "{VERSION}"' in (source / "team_creator/version.py").read_text("utf-8"):
            return source
    if sources:
        raise LaunchError(
            f"{sources[0]} is not at version {VERSION}: run `claude plugin update {NAME}@{marketplace}`, and restart"
        )
    raise LaunchError("the project's source is not beside the plugin: add its whole repository as the marketplace")


def _find_executables(name: str) -> Iterator[str]:
    # A relative entry would run a program from the repository under analysis.
    directories = (directory for directory in os.get_exec_path() if os.path.isabs(directory))
    return (path for directory in directories if (path := shutil.which(os.path.join(directory, name))))


def _probe_output(*command: str) -> str:
    options = {"stdin": subprocess.DEVNULL, "env": {**os.environ, _PROBE_VARIABLE: "1"}, "timeout": _PROBE_TIMEOUT}
    try:
        return subprocess.run(command, capture_output=True, **options).stdout.decode(errors="replace").strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _get_python_path(environment: Path) -> str:
    return str(environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def _get_cli_command(environment: Path) -> list[str]:
    return [_get_python_path(environment), "-I", "-m", "team_creator"]


def _has_plugin_version(command: list[str]) -> bool:
    return _probe_output(*command, "--version") == f"{NAME} {VERSION}"


def _list_install_methods(source: Path, environment: Path) -> Iterator[list[list[str]]]:
    """Yield the command sequences that install `source`, uv before pip. Only dependencies come from an index."""
    python = _get_python_path(environment)
    version_check = "import sys; print(sys.version_info >= (3, 15))"
    pythons = [sys.executable, *(path for name in _PYTHON_NAMES for path in _find_executables(name))]
    base = next((path for path in pythons if _probe_output(path, "-I", "-c", version_check) == "True"), None)
    if uv := next(_find_executables("uv"), None):
        yield [
            [uv, "venv", "--no-project", "--python", base or ">=3.15", str(environment)],
            [uv, "pip", "install", "--python", python, str(source)],
        ]
    if base:
        yield [
            [base, "-I", "-m", "venv", str(environment)],
            [python, "-I", "-m", "pip", "install", "--no-input", str(source)],
        ]


def _build_environment(source: Path, temp_dir: Path) -> Path:
    # Build from a copy, because a build writes into the source directory.
    copy, environment = temp_dir / "source", temp_dir / "environment"
    copy.mkdir()
    for name in _SOURCE_PATHS:
        (shutil.copytree if (source / name).is_dir() else shutil.copy)(source / name, copy / name)
    failure = "it needs Python 3.15 or later, or uv, on PATH"
    for commands in _list_install_methods(copy, environment):
        shutil.rmtree(environment, ignore_errors=True)
        for command in commands:
            result = subprocess.run(command, cwd=temp_dir, stdin=subprocess.DEVNULL, capture_output=True)
            if result.returncode:
                log = (result.stdout + result.stderr).decode(errors="replace")
                failure = "\n".join(re.sub(r"://[^\s/]*@", "://", log).splitlines()[-_LOG_LINES:])
                break
        else:
            return environment
    raise LaunchError(f"{NAME} could not be installed: {failure}")


def install_cli(environment: Path) -> None:
    """Build in a temporary directory and rename it to `environment`, so a failed install keeps the previous one."""
    source = find_source()
    print(f"Installing {NAME} {VERSION} from {source} into {environment}", file=sys.stderr)
    environment.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=environment.parent) as temp_dir:
        built = _build_environment(source, Path(temp_dir))
        if not _has_plugin_version(_get_cli_command(environment)):  # a concurrent install may have finished first
            shutil.rmtree(environment, ignore_errors=True)
            built.rename(environment)
    for old_environment in set(environment.parent.glob("cli-*")) - {environment}:
        shutil.rmtree(old_environment, ignore_errors=True)


def main(arguments: list[str]) -> int:
    environment = get_data_directory() / f"cli-{VERSION}"
    if arguments == ["--install"]:
        install_cli(environment)
        return 0
    command = _get_cli_command(environment)
    if not os.path.exists(command[0]):
        if installed := next((path for path in _find_executables(NAME) if _has_plugin_version([path])), None):
            command = [installed]
        elif any(environment.parent.glob("cli-*")):  # the user agreed to an earlier version
            install_cli(environment)
        else:
            print(
                f"{NAME} {VERSION} is not installed. Ask the user whether to install it from {find_source()} into "
                f"{environment.parent}; its dependencies come from their Python package index. If they agree, run "
                "this program with `--install` alone, then repeat the command.",
                file=sys.stderr,
            )
            return NEEDS_CONSENT
    return subprocess.call([*command, *arguments])


if __name__ == "__main__" and _PROBE_VARIABLE not in os.environ:
    try:
        sys.exit(main(sys.argv[1:]))
    except (LaunchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
