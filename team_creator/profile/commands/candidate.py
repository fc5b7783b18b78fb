"""A command candidate, and the functions that score it and derive its attributes from its references."""

import re
from collections.abc import Iterable, Sequence

from team_creator.extract.shell import is_portable_token
from team_creator.model.base import Location, Value
from team_creator.model.commands import Command
from team_creator.model.paths import ROOT, join_path, make_directory_pattern, make_file_pattern
from team_creator.profile.commands.references import DOCUMENT_SOURCES, Reference, Source
from team_creator.profile.commands.resolved import Action, Effect, ResolvedCommand
from team_creator.profile.commands.tables import FAMILIES, NAMES, PROGRAMS, Argv
from team_creator.scan.repository import Repository

# Each source counts once. What maintainers tell agents and contributors to run outweighs what CI runs.
WEIGHTS: dict[Source, float] = {"agents": 5, "guide": 4, "ci": 3, "readme": 2, "hook": 2, "default": 1}
MINOR_PENALTY = 0.5
MAX_EVIDENCE = 3
MAX_TRIGGERS = 4
FORMAT_CHECK = "Format check"

_SETTING = re.compile(rf"(?:{PROGRAMS.settings})=[\w.,-][\w.,/-]{{0,60}}")


class Candidate(Value, frozen=True):
    command: Command
    score: float
    directory: str  # the directory that it works on, which may be below `command.cwd`
    families: Argv
    effect: Effect = Effect()
    references: tuple[Reference, ...] = ()
    resolved: ResolvedCommand | None = None  # for a task or script
    qualifiers: int = 0  # for a task: the number of tokens that narrow its name, such as `css` in `lint:css`
    prefix: Argv = ()  # for a tool: the tokens before its operands, including its required flags

    @property
    def is_documented(self) -> bool:
        return any(reference.source in DOCUMENT_SOURCES for reference in self.references)


def score_references(references: Sequence[Reference]) -> float:
    total = sum(WEIGHTS[source] for source in {reference.source for reference in references})
    return total - MINOR_PENALTY * (bool(references) and all(reference.minor for reference in references))


def collect_evidence(references: Iterable[Reference], definitions: Sequence[Location] = ()) -> tuple[Location, ...]:
    """Return up to MAX_EVIDENCE locations: `definitions`, then the first of `references` per source, by weight."""
    first = {reference.source: reference.location for reference in reversed(list(references))}
    locations = (*definitions, *(first[source] for source in WEIGHTS if source in first))
    return tuple(dict.fromkeys(locations))[:MAX_EVIDENCE]


def select_authoritative_references(references: Sequence[Reference]) -> list[Reference]:
    """Return the `references` from the highest-priority source present: documents, CI, defaults, then hooks."""
    for sources in (DOCUMENT_SOURCES, ("ci",), ("default",), ("hook",)):
        if matches := [reference for reference in references if reference.source in sources]:
            return matches
    return []


def select_settings(env: Argv) -> Argv:
    """Return the `NAME=value` strings in `env` that select a configuration, keeping the last value per name."""
    last = {variable.partition("=")[0]: variable for variable in env}
    return tuple(variable for variable in last.values() if _SETTING.fullmatch(variable) and is_portable_token(variable))


def find_common_settings(references: Sequence[Reference], sources: Iterable[Source]) -> Argv:
    """Return the configuration assignments common to all `references` from `sources`.

    Omit assignments whose value is `test`, `dev` or `production`.
    """
    envs = [select_settings(item.resolved.context.env) for item in references if item.source in sources]
    shared = [variable for variable in envs[0] if all(variable in env for env in envs)] if envs else []
    return tuple(variable for variable in shared if not variable.endswith(("=test", "=dev", "=production")))


def list_languages(families: Argv) -> Argv:
    """Return the languages of the tool `families`, or () if any family is language-independent."""
    if not all(FAMILIES[family].languages for family in families):
        return ()
    return tuple(dict.fromkeys(language for family in families for language in FAMILIES[family].languages))


def get_domains(kind: str, label: str, families: Argv) -> Argv:
    return NAMES.domains.get(label, NAMES.domains.get(kind, FAMILIES[families[0]].domains))


def find_label(tokens: Iterable[str]) -> str:
    return next((NAMES.labels[token] for token in tokens if token in NAMES.labels), "")


def find_triggers(repo: Repository, actions: Sequence[Action], references: Sequence[Reference], directory: str) -> Argv:
    """Return the path filters of `references` that match a file, or else the input patterns of `actions`."""
    filters = dict.fromkeys(pattern for reference in references for pattern in reference.triggers)
    patterns = [pattern for pattern in filters if repo.find_files_by_pattern(pattern)]
    main_actions = [action for action in actions if not action.tool.minor] or actions  # not a clean-up step
    languages = list_languages(tuple(action.tool.family for action in main_actions))
    for name in () if patterns else dict.fromkeys(name for action in main_actions for name in action.tool.triggers):
        paths = (join_path(action.context.cwd, token) for action in main_actions for token in action.args)
        operands = [path for path in paths if name[0] == "*" and path.endswith(name[1:]) and path in repo.files]
        patterns += (
            map(make_file_pattern, operands) if operands else _find_input_patterns(repo, name, directory, languages)
        )
    return tuple(patterns[:MAX_TRIGGERS])


def _find_input_patterns(repo: Repository, name: str, directory: str, languages: Argv) -> list[str]:
    """Return at most one pattern for the source files called `name` under `directory`.

    If `name` ends in `/`, match the directories with code in `languages`, or with any code if that is empty.
    """
    prefix = "" if directory == ROOT else directory + "/"
    if name.endswith("/"):
        paths = [path for path in repo.directories if f"/{path}/".endswith(f"/{name}") and path.startswith(prefix)]
        paths = [path for path in paths if _has_code(repo, path, languages)]
        patterns = [make_directory_pattern(path) for path in paths if repo.classify_directory(path) == "source"]
    else:
        files = repo.find_files_by_suffix(name[1:]) if name.startswith("*") else repo.find_files_by_name(name)
        paths = [file.path for file in files if file.path.startswith(prefix) and file.kind == "source"]
        patterns = list(map(make_file_pattern, paths))
    if len(patterns) > 1:
        return [f"{make_directory_pattern(directory)}/{name}{'**' * name.endswith('/')}"]
    return patterns


def _has_code(repo: Repository, directory: str, languages: Argv) -> bool:
    files = repo.list_files_under(directory)
    return any(file.language in (*languages, "SQL") if languages else file.is_code for file in files)


def find_outputs(repo: Repository, effect: Effect) -> Argv:
    """Return a path pattern for each of `effect.outputs` that exists in `repo`."""
    paths = [path for path in effect.outputs if path != ROOT and repo.has_path(path)]
    return tuple(make_file_pattern(path) if path in repo.files else make_directory_pattern(path) for path in paths)
