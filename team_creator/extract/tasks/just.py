"""Read the recipes of a justfile and of its imports and modules."""

import re
from collections.abc import Iterator

from team_creator.extract.tasks.values import DEFAULT_TASK, OPAQUE, Task, join_in_subshells
from team_creator.model.base import Location
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

_RECIPE = re.compile(r"^@?([A-Za-z_][\w-]*)((?: [^:\n]*)?):(?!=)([^\n#]*).*((?:\n(?:[ \t].*)?$)*)", re.MULTILINE)
_VARIABLE = re.compile(r"""^(?:export )?([\w-]+) *:= *["']([^"'\n]{0,200})["'] *$""", re.MULTILINE)
_PARAMETER = re.compile(r"""([*+]?)\$?([\w-]+)(=(?:"[^"]*"|'[^']*'|\S*))?""")
_WORKING_DIRECTORY = re.compile(r"""working-directory[:( ]+["']([^"']+)""")
_INTERPOLATION = re.compile(r"\{\{([^{}]*)\}\}")
_IMPORT = re.compile(r"""^(?:import\??|mod\?? +([\w-]+))(?: +["']([^"'\n]+)["'])? *$""", re.MULTILINE)
_CALL_WITH_ARGUMENTS = re.compile(r"\(([\w-]+ [^()]*)\)")
MAX_FILES = 30


def read_justfile(repo: Repository, path: str) -> Iterator[Task]:
    files = dict(_find_files(repo, path, "", set()))
    variables = {name: value for file in reversed(files) for name, value in _VARIABLE.findall(repo.read_text(file))}
    tasks = [task for file, prefix in files.items() for task in _read_recipes(repo, file, prefix, variables)]
    yield from tasks
    yield from (Task(DEFAULT_TASK, "", task.location, (task.name,), is_hidden=True) for task in tasks[:1])


def _find_files(repo: Repository, path: str, prefix: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    """Yield `(path, recipe_prefix)` for the justfile `path` and, recursively, for its imports and modules."""
    if path in seen or path not in repo.files or len(seen) >= MAX_FILES:
        return
    seen.add(path)
    yield path, prefix
    for module, name in _IMPORT.findall(repo.read_text(path)):
        for candidate in [name] if name else [f"{module}.just", f"{module}/mod.just", f"{module}/justfile"]:
            yield from _find_files(
                repo, join_path(get_parent(path), candidate), f"{prefix}{module}::" if module else prefix, seen
            )


def _read_recipes(repo: Repository, path: str, prefix: str, variables: dict[str, str]) -> Iterator[Task]:
    text = repo.read_text(path)
    line, offset = 1, 0
    for recipe in _RECIPE.finditer(text):
        attributes = "".join(
            preceding_line
            for preceding_line in text[offset : recipe.start()].split("\n")
            if preceding_line.startswith("[")
        )
        line, offset = line + text.count("\n", offset, recipe.start()), recipe.start()
        parameters = _PARAMETER.findall(recipe[2])
        values = variables | {
            name: '"$@"' if variadic else value[1:].strip("\"'") for variadic, name, value in parameters
        }
        is_required = any(variadic != "*" and not value for variadic, _, value in parameters)
        is_private = recipe[1].startswith("_") or "private" in attributes or "confirm" in attributes
        directory = _WORKING_DIRECTORY.search(attributes)
        variants = [f"just {prefix}{call}" for call in _CALL_WITH_ARGUMENTS.findall(recipe[3])]
        if parameters:  # with the caller's arguments, or else the default, as the value of each parameter
            positional = {
                name: f"${{{index}:-{value[1:].strip('"\'')}}}"
                for index, (_, name, value) in enumerate(parameters, start=1)
            }
            variants.append(_build_body(recipe[4], values | positional))
        yield Task(
            prefix + recipe[1],
            _build_body(recipe[4], values),
            Location(path, line),
            prerequisites=tuple(prefix + name for name in re.findall(r"[\w-]+(?:::[\w-]+)*", recipe[3])),
            cwd=directory[1] if directory else ".",
            # A module's recipes run in its own directory, so they are read only as dependencies.
            is_hidden=is_required or is_private or bool(prefix),
            variants=tuple(variants),
        )


def _build_body(text: str, values: dict[str, str]) -> str:
    text = _INTERPOLATION.sub(lambda match: values.get(match[1].strip(), OPAQUE), text).replace("\\\n", " ").strip()
    if text.startswith("#!"):
        return text if text.partition("\n")[0].rstrip().endswith("sh") or "bash" in text[:40] else OPAQUE
    return join_in_subshells([line.lstrip(" \t@-") for line in text.split("\n")])
