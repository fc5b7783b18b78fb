"""Read the targets of a Makefile and of the files that it includes."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from team_creator.extract.tasks.make_variables import MAX_LINE, UNKNOWN_VALUE, Variables
from team_creator.extract.tasks.values import DEFAULT_TASK, Task, join_in_subshells
from team_creator.model.base import Location, Value
from team_creator.model.paths import get_parent, get_pattern_directory, join_path
from team_creator.scan.repository import Repository

MAX_INCLUDES = 40
MAX_CHARACTERS = 400_000
MAX_PATTERN_RULES = 40

_ASSIGNMENT = re.compile(r"((?:(?:export|override) +)*)([\w.-]+)[ \t]*([:?+!]{0,2})=(.*)")
_RULE = re.compile(r"([^\s:=#][^:=#]*)(::?)(?!=)([^;#]*)(?:;(.*))?")
_CONDITIONAL = re.compile(r" *(else\b)? *(?:(ifn?def|ifn?eq|endif)\b)?([^#]*).*")
_DEFINE = re.compile(r"(?:(?:export|override) +)*define +([\w.-]+)")
_RECURSIVE_GOAL = re.compile(r"\bmake +(?:-\S+ +)*(\w[\w./-]*)")
_INCLUDE = re.compile(r" *[-s]?include +([^#]*)")


class _Rule(Value, frozen=True):
    targets: str
    prerequisites: str
    recipe: list[str]
    where: Location
    is_additive: bool  # a double-colon or conditional rule, whose recipe does not replace an earlier one


def read_makefile(
    repo: Repository, path: str, directory: str | None = None, overrides: Sequence[str] = ()
) -> Iterator[Task]:
    """Yield the targets of the makefile `path`, evaluated in `directory` with the `NAME=value` strings `overrides`."""
    makefile = _Makefile(repo, directory or get_parent(path), Variables(dict(text.split("=", 1) for text in overrides)))
    makefile.read_file(path)
    tasks = makefile.build_tasks()
    yield from tasks.values()
    if goal := tasks.get(makefile.variables.values.get(".DEFAULT_GOAL") or next(iter(tasks), "")):
        yield Task(DEFAULT_TASK, "", goal.location, (goal.name,))


def _read_logical_lines(repo: Repository, path: str) -> Iterator[tuple[str, Location]]:
    pending, first_line = "", 1
    for line_number, line in enumerate(repo.read_text(path)[:MAX_CHARACTERS].split("\n"), start=1):
        if line.endswith("\\"):
            pending = (pending + line[:-1] + " ")[:MAX_LINE]
            continue
        line = (pending + line)[:MAX_LINE]
        if line.strip() and not line.lstrip().startswith("#"):
            yield line, Location(path, first_line)
        pending, first_line = "", line_number + 1


class _Makefile:
    """Conditionals select the values of variables. The rules of every branch are kept."""

    def __init__(self, repo: Repository, directory: str, variables: Variables) -> None:
        self.repo, self.directory, self.variables = repo, directory, variables
        self.rules: list[_Rule] = []
        self.target_variables: dict[str, dict[str, str]] = defaultdict(dict)
        self.exported_names: list[str] = []
        self._paths: set[str] = set()
        self._conditions: list[list[bool | None]] = []  # for each open conditional, those of its branches so far

    def read_file(self, path: str) -> None:
        if path in self._paths or len(self._paths) >= MAX_INCLUDES:
            return
        self._paths.add(path)
        lines = _read_logical_lines(self.repo, path)
        is_in_rule = False
        for line, where in lines:
            if line.startswith("\t") and is_in_rule:
                self.rules[-1].recipe.append(line)
            elif match := _DEFINE.match(line):
                body = iter(lambda: next(lines, ("endef",))[0].strip(), "endef")
                self._assign_variable(match[1], "", "\n".join(body))
            elif match := _ASSIGNMENT.match(line.strip()):
                self._assign_variable(match[2], match[3], match[4].partition("#")[0].strip())
                self.exported_names += [match[2]] * ("export" in match[1])
                is_in_rule = False
            elif (match := _CONDITIONAL.match(line.strip())) and (match[1] or match[2]):
                self._read_conditional(bool(match[1]), match[2], match[3].strip())
            elif match := _INCLUDE.match(line):
                for included in self._find_includes(match[1], path):
                    self.read_file(included)
            elif match := _RULE.match(line):
                is_in_rule = self._read_rule(match, where)

    def _assign_variable(self, name: str, operator: str, value: str) -> None:
        is_excluded = any(branches[-1] is False or True in branches[:-1] for branches in self._conditions)
        if not is_excluded:
            self.variables.assign_variable(
                name, operator, value, all(None not in branches for branches in self._conditions)
            )

    def _read_conditional(self, is_else: bool, directive: str | None, argument: str) -> None:
        if directive == "endif":
            del self._conditions[-1:]
            return
        value = self.variables.evaluate_condition(directive, argument) if directive else True
        if is_else and self._conditions:
            self._conditions[-1].append(value)
        else:
            self._conditions.append([value])

    def _find_includes(self, text: str, including_path: str) -> Iterator[str]:
        for name in self.variables.expand_references(text, {}).split():
            # A computed prefix is nearly always the directory of the including file, or the root.
            suffix = name.rpartition(UNKNOWN_VALUE)[2].lstrip("/")
            for directory in (get_parent(including_path), ".") if UNKNOWN_VALUE in name else (self.directory,):
                pattern = join_path(directory, suffix)
                if pattern in self.repo.files:
                    yield pattern
                elif "*" in pattern:
                    files = self.repo.list_files_under(get_pattern_directory(f"/{pattern}"))
                    yield from (
                        file.path
                        for file in files
                        if file.path.count("/") == pattern.count("/") and fnmatchcase(file.path, pattern)
                    )

    def _read_rule(self, match: re.Match[str], where: Location) -> bool:
        """Record the rule or target-specific variable in `match`. Return True for a rule and False for a variable."""
        if assignment := _ASSIGNMENT.match(match[3].strip()):
            _, name, operator, value = assignment.groups()
            previous = self.variables.values.get(name, "") if operator == "+" else ""
            for target in match[1].split():
                self.target_variables[target][name] = f"{previous} {value}".strip()
            return False
        is_additive = match[2] == "::" or bool(self._conditions)
        self.rules.append(_Rule(match[1], match[3], [match[4]] if match[4] else [], where, is_additive))
        return True

    def build_tasks(self) -> dict[str, Task]:
        tasks: dict[str, Task] = {}
        pattern_rules: list[tuple[str, _Rule]] = []
        for rule in self.rules:
            for name in self.variables.expand_references(rule.targets, {}).split():
                if "%" in name:
                    pattern_rules.append((name, rule))
                elif not re.fullmatch(r"\.[A-Z_]+|(\.\w{1,3}){2}", name):  # special targets and suffix rules
                    tasks[name] = _merge_tasks(tasks.get(name), self._build_task(name, "", rule), rule.is_additive)
        goals = [name for task in tasks.values() for name in (*task.prerequisites, *_RECURSIVE_GOAL.findall(task.body))]
        for name in dict.fromkeys(goal for goal in goals if goal not in tasks):
            for pattern, rule in pattern_rules[:MAX_PATTERN_RULES]:
                prefix, _, suffix = pattern.partition("%")
                is_specific = prefix or suffix.startswith(("-", "_"))  # unlike `%` and `%.o`
                if is_specific and name.startswith(prefix) and name.endswith(suffix):
                    tasks.setdefault(name, self._build_task(name, name.removeprefix(prefix).removesuffix(suffix), rule))
        # A name with a leading dot is never the default goal.
        return dict(sorted(tasks.items(), key=lambda item: item[0].startswith(".")))

    def _build_task(self, name: str, stem: str, rule: _Rule) -> Task:
        variables, specific = self.variables, self.target_variables.get(name, {})
        needs = tuple(
            variables.expand_references(rule.prerequisites, {}).replace("|", " ").replace("%", stem or "%").split()
        )
        local = specific | {"@": name} | ({"*": stem} if stem else {})
        variables.shell_commands.clear()
        body = self._expand_recipe(rule.recipe, local)
        variants = list(dict.fromkeys(variables.shell_commands))
        if variables.alternatives:
            variants.append(self._expand_recipe(rule.recipe, variables.alternatives | local))
        if body and (exported := [*self.exported_names, *specific]):
            variants.append(f"export {self._format_assignments(exported, local)}\n{body}")
        if specific and needs:  # prerequisites inherit target-specific variables
            variants.append(f"make {shlex.join(needs)} {self._format_assignments(list(specific), local)}")
        is_hidden = name not in rule.targets.split() or name.startswith(".")
        variants = [variant for variant in variants if variant != body]
        return Task(name, body, rule.where, needs, is_hidden=is_hidden, variants=tuple(variants))

    def _format_assignments(self, names: list[str], local: dict[str, str]) -> str:
        return " ".join(
            f"{name}={shlex.quote(self.variables.expand_references(f'$({name})', local))}" for name in names
        )

    def _expand_recipe(self, recipe: list[str], local: dict[str, str]) -> str:
        lines = (line for text in recipe for line in self.variables.expand_references(text, local).split("\n"))
        return join_in_subshells([line.lstrip("\t @+-") for line in lines])


def _merge_tasks(earlier: Task | None, later: Task, is_additive: bool) -> Task:
    if earlier is None:
        return later
    kept_body = (earlier.body,) if is_additive and earlier.body and later.body else ()
    return replace(
        later,
        body=later.body or earlier.body,
        location=earlier.location,
        prerequisites=earlier.prerequisites + later.prerequisites,
        variants=earlier.variants + later.variants + kept_body,
    )
