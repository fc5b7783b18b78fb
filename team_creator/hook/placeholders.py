"""Expand the placeholder in a command's per-file form. `model.commands.PER_FILE_PLACEHOLDERS` defines each one."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Mapping

# An optional preceding flag, an optional prefix such as `-Dtest=`, and the placeholder's name.
_PER_FILE_TOKEN = r"(?:(?<!\S)(-\S+) )?(\S*)<(files|directories|modules|classes|packages|names)>"


def get_placeholder(form: str) -> str:
    """Return the name of the placeholder in the command line `form`, such as "files", or "" if it has none."""
    match = re.search(_PER_FILE_TOKEN, form)
    return match[3] if match else ""


def list_placeholder_values(name: str, paths: Iterable[str], cwd: str, packages: Mapping[str, str]) -> list[str]:
    """Return the unquoted values of the placeholder `name`, or [] if one of `paths` has no value.

    `paths`, `cwd` and the keys of `packages` (directory to package name) are relative to the project root.
    """
    values = [_get_placeholder_value(name, path, cwd, packages) for path in paths]
    return list(dict.fromkeys(values)) if all(values) else []


def _get_placeholder_value(name: str, path: str, cwd: str, packages: Mapping[str, str]) -> str:
    relative = posixpath.relpath(f"/{path}", f"/{cwd}")
    module = posixpath.splitext(relative)[0]
    if name == "files":
        return f"./{relative}" if relative.startswith(("-", "@", "+")) else relative  # otherwise read as an option
    if name == "directories":
        return f"./{posixpath.dirname(relative)}".rstrip("/")
    if name == "packages":
        directories = [directory for directory in packages if directory == "." or path.startswith(f"{directory}/")]
        value = packages[max(directories, key=lambda directory: (directory != ".", directory))] if directories else ""
    else:
        value = module.replace("/", ".") if name == "modules" else posixpath.basename(module)
    return "" if value.startswith(("-", ".")) else value


def expand_per_file_command(
    form: str, paths: Iterable[str], cwd: str = ".", packages: Mapping[str, str] | None = None
) -> str:
    """Return the command line `form` with its placeholder replaced by shell-quoted values for `paths`.

    Return "" if `form` has no placeholder or a value is unavailable.
    """
    match = re.search(_PER_FILE_TOKEN, form)
    values = list_placeholder_values(match[3], paths, cwd, packages or {}) if match else []
    if not match or not values:
        return ""
    flag, prefix, name = match.groups()
    tokens = [prefix + shlex.quote(value) for value in ([",".join(values)] if name == "classes" else values)]
    separator = f" {flag} " if flag and flag != "--" and name in ("packages", "names") else " "
    return form[: match.start(2)] + separator.join(tokens) + form[match.end() :]
