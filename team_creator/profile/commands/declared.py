"""List the tasks and scripts whose names suggest a command kind."""

import re
from collections.abc import Iterator

from team_creator.ecosystems.tasks import RUNNERS
from team_creator.model.paths import ROOT, get_stem, join_path, make_relative
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.purpose import infer_kind_from_name
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Action, Context, ResolvedCommand, Target
from team_creator.profile.commands.tables import KNOWN_PROGRAMS, NAMES, Argv

MAX_NAME_TOKENS = 4


SCRIPT_DIRECTORIES = (".", "scripts", "script", "bin", "hack", "tools")


_NEEDS_ARGUMENT = re.compile(r"^\S.*\$\{?1\b(?!:?-)|[Uu]sage:", re.MULTILINE)


def is_eligible_name(name_tokens: Argv) -> bool:
    return len(name_tokens) <= MAX_NAME_TOKENS and NAMES.excluded.isdisjoint(name_tokens)


def _is_candidate_task_name(name: str) -> bool:
    name_tokens = split_name(name)
    kind = infer_kind_from_name(name_tokens)
    # `update` marks a rare task, except in the name of a generator.
    is_usual = (
        NAMES.secondary.isdisjoint(name_tokens[name_tokens[:1] == ("update",) and kind == "codegen" :])
        or "migrate" in name_tokens
    )
    return bool(kind or not KNOWN_PROGRAMS.isdisjoint(name_tokens)) and is_eligible_name(name_tokens) and is_usual


def list_declared_tasks(resolver: Resolver, directory: str) -> Iterator[ResolvedCommand]:
    for runner in RUNNERS:
        for name, task in resolver.index.get_tasks(runner, directory).items():
            is_hook = name.startswith(("pre", "post")) and name.removeprefix("pre").removeprefix(
                "post"
            ) in resolver.index.get_tasks(runner, directory)
            if not task.is_hidden and not is_hook and _is_candidate_task_name(name):
                yield ResolvedCommand(
                    resolver.resolve_task(runner, directory, task),
                    Context(directory),
                    Target(runner, directory, name),
                    task,
                )


def list_declared_scripts(resolver: Resolver, directory: str) -> Iterator[ResolvedCommand]:
    for name in SCRIPT_DIRECTORIES:
        for file in resolver.repo.by_directory.get(join_path(directory, name), ()):
            is_script = (
                file.suffix in ("", ".sh")
                and file.name not in KNOWN_PROGRAMS
                and _is_candidate_task_name(get_stem(file.name))
            )
            if (
                is_script
                and resolver.is_shell_script(file.path)
                and not _NEEDS_ARGUMENT.search(resolver.repo.read_text(file.path))
            ):
                head = ("bash", make_relative(file.path, directory))
                yield ResolvedCommand(
                    resolver.resolve_script(file.path, Context(directory)),
                    Context(directory),
                    Target("", ROOT, file.path),
                    head=head,
                )


def read_test_scripts(resolver: Resolver) -> dict[str, tuple[Action, ...]]:
    """Return the actions of each `test.sh` in the root script directories by path, as evidence for flags and set-up."""
    paths = (join_path(name, "test.sh") for name in SCRIPT_DIRECTORIES)
    return {path: resolver.resolve_script(path, Context(ROOT)).actions for path in paths if path in resolver.repo.files}
