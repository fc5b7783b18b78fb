"""Render templates. Repository text passes through `format_code` or `escape_line`, so it cannot act as markup."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

from team_creator.errors import InputError
from team_creator.model.characters import NON_INLINE_CHARACTERS
from team_creator.model.commands import Command
from team_creator.model.paths import get_basename, get_pattern_directory
from team_creator.version import VERSION
lazy from team_creator.render.sandbox import Sandbox, limit_cpu_time, validate_size

_LINE_BY_KIND = frozendict(
    lint="lint", typecheck="lint", format="lint", build="lint", codegen="lint", docs="lint", migrate="migrate"
)
_COMMON_TEMPLATES = ("agents/builder.md.j2", "agents/reviewer.md.j2", "parts/lines.j2", "parts/instructions.j2")
_INVISIBLE = re.compile(f"[{NON_INLINE_CHARACTERS}]+")
_SECTION_TAG = re.compile(
    r"<(?=/|!--|(?:role|required_reading|commands|responsibilities|constraints|output_contract)>)"
)


# In a skill, Claude Code runs the code span or fenced block that `!` marks, and loads the file that `@` names.
_SHELL_DIRECTIVE = re.compile(r"(?<=!)(?=`)|(?<=```)(?=!)")
_FILE_DIRECTIVE = re.compile(r"(?<!\S)@(?=[/~.])")


def _neutralize_markup(text: str) -> str:
    return _SHELL_DIRECTIVE.sub(" ", _SECTION_TAG.sub("< ", _INVISIBLE.sub(" ", text))).strip()


def escape_line(text: str) -> str:
    """Return `text` as one line, escaped so that a prompt cannot read it as a section tag, command or file import."""
    return _FILE_DIRECTIVE.sub("@ ", _neutralize_markup(text))


def format_code(text: str) -> str:
    """Return `text` as a Markdown code span whose fence is longer than any run of backticks in it."""
    text = _neutralize_markup(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if len(fence) > 1 or text.endswith("!") else f"`{text}`"


def format_pattern(pattern: str) -> str:
    """Return `pattern` as a code span without its anchoring slash, which would read as an absolute path."""
    is_glob_at_root = pattern.startswith("/") and "/" not in pattern[1:] and "*" in pattern
    return format_code(f".{pattern}" if is_glob_at_root else pattern.removeprefix("/"))


def format_section(content: str, name: str) -> str:
    """Wrap `content` in `name` tags, or return an empty string if it is blank."""
    return f"<{name}>\n{content.strip()}\n</{name}>\n\n" if content.strip() else ""


def join_items(items: Iterable[str], conjunction: str = "and") -> str:
    *others, final = [*items] or [""]
    return f"{', '.join(others)} {conjunction} {final}" if others else final


def _get_line_key(command: Command) -> str:
    if command.kind in ("test-one", "test"):
        return "test " + command.label.lower().removeprefix("one ").removesuffix("s")
    return _LINE_BY_KIND.get(command.kind, "")


def merge_command_rows(rows: Sequence[list[Command]]) -> list[list[list[Command]]]:
    """Group `rows` into output lines: one per test suite, one for static checks and builds, one for migrations."""
    keys = [_get_line_key(row[0]) or str(index) for index, row in enumerate(rows)]
    # A lone test or migration command joins the other checks.
    is_lone = [row[0].kind != "test-one" and keys.count(key) == 1 for row, key in zip(rows, keys, strict=True)]
    keys = ["lint" if lone and key in ("test ", "migrate") else key for key, lone in zip(keys, is_lone, strict=True)]
    if keys.count("lint") == 1 and "test " in keys:  # a lone check or build joins the tests
        keys = ["test " if key == "lint" else key for key in keys]
    lines: dict[str, list[list[Command]]] = {}
    for index, row in enumerate(rows):
        # The install command starts the line of the command that follows it.
        is_prefix = row[0].kind == "install" and index + 1 < len(rows)
        lines.setdefault(keys[index + is_prefix], []).append(row)
    return list(lines.values())


class _BestEffortCache(FileSystemBytecodeCache):
    """A bytecode cache that ignores I/O errors, since a full or unreadable temporary directory must not stop a run."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, ValueError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _create_bytecode_cache() -> _BestEffortCache | None:
    """Return a Jinja bytecode cache in the per-user temporary directory, or None if that directory is unusable."""
    try:
        return _BestEffortCache(pattern=f"team-creator-{VERSION}-%s.cache")
    except OSError, RuntimeError:
        return None


@cache
def _create_environment(overrides: tuple[tuple[str, str], ...]) -> Environment:
    environment_class = Sandbox if overrides else Environment
    environment = environment_class(
        loader=ChoiceLoader([DictLoader(dict(overrides)), PackageLoader("team_creator.templates", "")]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=None if overrides else _create_bytecode_cache(),
    )
    environment.filters.update(
        {
            "line": escape_line,
            "code": format_code,
            "place": format_pattern,
            "listed": join_items,
            "section": format_section,
            "basename": get_basename,
            "directory": get_pattern_directory,
            "merge_rows": merge_command_rows,
        }
    )
    return environment


def preload_templates() -> None:
    """Load the built-in templates that nearly every team uses."""
    for template in _COMMON_TEMPLATES:
        _create_environment(()).get_template(template)


def render_template(template: str, overrides: Mapping[str, str] | None = None, /, **values: Any) -> str:
    """Render `templates/<template>` with `values`. `overrides` replace templates by name, and are sandboxed."""
    environment = _create_environment(tuple(sorted((overrides or {}).items())))
    if not overrides:
        return environment.get_template(template).render(values)
    try:
        with limit_cpu_time():
            return validate_size(environment.get_template(template).render(values))
    except Exception as error:  # the user's template can raise anything
        cause = escape_line(str(error)) or type(error).__name__
        raise InputError(f"a template override failed while rendering {template}: {cause}") from error
