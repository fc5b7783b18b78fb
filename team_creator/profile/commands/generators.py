"""Drop or correct the `codegen` and `migrate` candidates that would not do what their kind says."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from team_creator.extract.shell import UNKNOWN
from team_creator.model.paths import join_path, make_directory_pattern
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.candidate import Candidate
from team_creator.profile.commands.tables import NAMES
from team_creator.scan.repository import Repository

MAX_SEARCHED_GO_FILES = 3000
SQL_BONUS = 0.1  # breaks the tie between tasks that create a migration in SQL and in code

# A task with such a name prepares a whole checkout, of which generating code is only one step.
_BOOTSTRAP_TOKENS = frozenset({"bootstrap", "deps", "init", "install", "setup"})
_DRIZZLE_SCHEMA = re.compile(r"""\bschema["']?:\s*(\[[^\]]*|["'][^,\n]*)""")
_CREATION_WORD = re.compile(r"(?<![a-z])(?:add|create|diff|(?:auto)?generate|makemigrations?|new|revision)(?![a-z])")


def review_generators(repo: Repository, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    for candidate in candidates:
        if candidate.command.kind == "migrate":
            if not _is_unclear_migration(candidate):
                yield _add_override_remark(repo, _set_drizzle_triggers(repo, _prefer_sql_migration(candidate)))
        elif candidate.command.kind != "codegen" or _is_generator(repo, candidate):
            yield candidate


def _is_generator(repo: Repository, candidate: Candidate) -> bool:
    """Return whether generating files is the purpose of the codegen `candidate`, and it has something to generate."""
    command, effect, task = candidate.command, candidate.effect, candidate.resolved and candidate.resolved.task
    if task and UNKNOWN not in task.cwd and "$" not in task.cwd and not repo.has_path(join_path(command.cwd, task.cwd)):
        return False
    name_tokens = set(split_name(command.run.rpartition(" ")[2]))
    programs = {token for action in effect.actions for token in split_name(action.program)}
    is_named = not candidate.resolved or not name_tokens.isdisjoint(NAMES.kinds["codegen"])
    has_other_steps = effect.unknown_programs and not command.outputs and name_tokens.isdisjoint(programs)
    if not is_named and (name_tokens & _BOOTSTRAP_TOKENS or (effect.actions and has_other_steps)):
        return False
    if any(action.kind in ("migrate", "setup") and not action.writes for action in effect.actions):
        return False  # it also changes a database or starts services
    tools = [action for action in effect.actions if action.kind == "codegen"]
    main_tools = [action for action in tools if not action.tool.minor]
    if tools and not main_tools:  # only a clean-up step, such as `go mod tidy`
        return is_named and bool(effect.unknown_programs)
    if main_tools and all(action.tool.key == "go generate" for action in main_tools) and not effect.unknown_programs:
        return any(_has_go_directive(repo, action.context.cwd) for action in main_tools)
    return True


def _has_go_directive(repo: Repository, directory: str) -> bool:
    files = [file for file in repo.list_files_under(directory) if file.suffix == ".go" and file.kind != "vendored"]
    files.sort(key=lambda file: ("gen" not in file.name, file.kind != "source", file.path.count("/")))
    return any("//go:generate" in repo.read_text(file.path) for file in files[:MAX_SEARCHED_GO_FILES])


def _is_unclear_migration(candidate: Candidate) -> bool:
    """Return whether the migrate `candidate` may create a migration under the wrong label, or lacks its name."""
    command, task = candidate.command, candidate.resolved and candidate.resolved.task
    actions = [action for action in candidate.effect.actions if action.kind == "migrate"]
    if not actions:
        return bool(task and _CREATION_WORD.search(f"{task.name} {task.body}".lower()))
    if not command.label:
        return any(action.writes for action in actions)
    return "<" not in command.run and any(UNKNOWN in action.args for action in actions)


def _prefer_sql_migration(candidate: Candidate) -> Candidate:
    is_sql = candidate.command.label and "sql" in split_name(candidate.command.run)
    return replace(candidate, score=candidate.score + SQL_BONUS) if is_sql else candidate


def _set_drizzle_triggers(repo: Repository, candidate: Candidate) -> Candidate:
    """Return `candidate` with the `schema` paths of Drizzle's configuration as triggers, if it runs that generator."""
    action = next((item for item in candidate.effect.actions if item.program == "drizzle-kit" and item.writes), None)
    if not action:
        return candidate
    cwd = action.context.cwd
    configs = (file.path for file in repo.by_directory.get(cwd, ()) if file.name.startswith("drizzle.config."))
    values = " ".join(value for path in configs for value in _DRIZZLE_SCHEMA.findall(repo.read_text(path)))
    names = re.findall(r"""["']([\w./*@-]+)["']""", values)
    paths = (join_path(cwd, name.removesuffix("/index.ts")) for name in names)  # an index only exports its directory
    patterns = (make_directory_pattern(path) if path in repo.directories else f"/{path}" for path in paths)
    triggers = tuple(filter(repo.find_files_by_pattern, patterns))
    return replace(candidate, command=replace(candidate.command, triggers=triggers))


def _add_override_remark(repo: Repository, candidate: Candidate) -> Candidate:
    """Return `candidate` with a remark and no triggers if the project overrides its Django command to reject runs."""
    names = [f"{action.head[-1]}.py" for action in candidate.effect.actions if action.program == "manage.py"]
    for file in repo.find_files_by_name(*names):
        if file.directory.endswith("management/commands") and "raise CommandError" in repo.read_text(file.path):
            remark = f"`{file.path}` limits when it runs"
            return replace(candidate, command=replace(candidate.command, remark=remark, triggers=()))
    return candidate
