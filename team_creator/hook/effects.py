"""Classify the side effect of a command. The guard and the command detection share this classifier."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from team_creator.hook.arguments import Arguments, parse_git_arguments
from team_creator.hook.effect_rules import (
    ARTIFACT_NAMES,
    DATA_DESTROYING_COMMANDS,
    DATA_FILE_NAMES,
    DATA_WORDS,
    DATABASE_CLIENTS,
    DESTRUCTIVE_STATEMENT,
    DRY_RUN_OPTIONS,
    FILE_REWRITING_COMMANDS,
    GENERIC_DESTROYING_COMMANDS,
    GENERIC_SHIPPING_COMMANDS,
    HARMLESS_WORDS,
    MULTI_TASK_RUNNERS,
    RESETTING_WORDS,
    REWRITING_OPTIONS,
    REWRITING_VARIABLE,
    REWRITING_WORDS,
    SHIPPING_COMMANDS,
    SHIPPING_WORDS,
    SINGLE_TASK_RUNNERS,
    WORK_DISCARDING_COMMANDS,
)
from team_creator.hook.launchers import GLOBAL_OPTIONS, Invocation
from team_creator.hook.paths import join_path
from team_creator.hook.readers import is_read_only
from team_creator.hook.rule_tables import find_patterns, list_enabled_options, matches_table, matches_term
from team_creator.hook.shell import UNKNOWN_NAME, UNKNOWN_TEXT, parse_line

NONE = "none"
REWRITES_FILES = "rewrites-files"
DISCARDS_WORK = "discards-work"
DESTROYS_DATA = "destroys-data"
SHIPS = "ships"
_SEVERITY_ORDER = (NONE, REWRITES_FILES, DISCARDS_WORK, DESTROYS_DATA, SHIPS)
_EFFECT_TABLES = {
    SHIPS: SHIPPING_COMMANDS,
    DESTROYS_DATA: DATA_DESTROYING_COMMANDS,
    DISCARDS_WORK: WORK_DISCARDING_COMMANDS,
    REWRITES_FILES: FILE_REWRITING_COMMANDS,
}
# Programs whose first operand is data, even if it is the name of another program.
_NON_WRAPPERS = "man info help tldr type hash whereis command mkdir touch pytest mypy pylint flake8 pyright eslint git"
_MAX_WRAPPER_DEPTH = 6


def get_most_severe(effects: Iterable[str]) -> str:
    """Return the most severe of `effects`, or NONE if there are none."""
    return max(effects, key=_SEVERITY_ORDER.index, default=NONE)


def classify_argv(argv: Sequence[str], assignments: Sequence[str] = (), cwd: str | None = None) -> str:
    """Return the side effect of the simple command `argv`, looking through launchers and `sh -c`.

    `assignments` are its `NAME=value` variables. The disk is read only if `cwd` is given. A task or script is
    classified by its name alone, so a caller that has the task's body should classify the body instead.
    """
    return get_most_severe(iterate_effects(list(argv), list(assignments), cwd))


def iterate_effects(
    argv: list[str], assignments: list[str], cwd: str | None, depth: int = 0, *, by_name: bool = True
) -> Iterator[str]:
    """Yield the effect of every rule that `argv` matches. With `by_name`, also infer effects from task names."""
    invocation = Invocation(argv)
    if not invocation.argv or depth > _MAX_WRAPPER_DEPTH:
        return
    program, *arguments = invocation.argv
    assignments = assignments + invocation.assignments
    cwd = cwd and join_path(cwd, *invocation.directories)
    if (script := get_inline_script(invocation.argv)) is not None:
        for command in parse_line(script, {}):
            yield from iterate_effects(command.argv, assignments + command.assignments, cwd, depth + 1, by_name=by_name)
    elif program == "find":
        yield from _classify_find(arguments, cwd, depth)
    elif program in ("rm", "rimraf", "shred", "unlink", "trash", "del-cli", "mv", "cp"):
        yield from _classify_file_operation(program, Arguments(arguments))
    elif not (is_read_only(program, arguments) or _is_dry_run(program, arguments)):
        yield from _apply_rules(program, arguments, assignments, cwd)
        if by_name:
            yield from map(classify_task_name, list_task_names(program, arguments))
        for wrapped in _list_wrapped_commands(program, arguments):
            yield from iterate_effects(wrapped, assignments, cwd, depth + 1, by_name=by_name and "/" not in wrapped[0])


def get_inline_script(argv: list[str]) -> str | None:
    """Return the command line that `argv` passes to `eval` or to a shell's `-c` option, or None."""
    if argv[0] == "eval":
        return " ".join(argv[1:])
    if argv[0] not in ("bash", "sh", "zsh", "dash", "ash"):
        return None
    arguments = Arguments(argv[1:], "-o -O", leading=True)
    return "".join(arguments.operands[:1]) if arguments.has_option("-c") else None


def _is_dry_run(program: str, arguments: list[str]) -> bool:
    is_make_dry_run = program == "make" and "-n" in arguments
    return is_make_dry_run or any(matches_term(DRY_RUN_OPTIONS, option) for option in list_enabled_options(arguments))


def _apply_rules(program: str, arguments: list[str], assignments: list[str], cwd: str | None) -> Iterator[str]:
    tokens = [token.lower() for token in arguments] if program.endswith("-cli") else arguments
    if program in ("rails", "rake", "mix"):  # their rules exempt the test environment
        tokens = tokens + assignments
    yield from (effect for effect, table in _EFFECT_TABLES.items() if matches_table(table, program, tokens))
    if _is_unlisted_program(program):
        yield DESTROYS_DATA if matches_table(GENERIC_DESTROYING_COMMANDS, "*", tokens) else NONE
        is_path = cwd and os.path.lexists(join_path(cwd, *tokens[:1]))  # as in `shellcheck deploy`
        yield SHIPS if matches_table(GENERIC_SHIPPING_COMMANDS, "*", tokens[:1]) and not is_path else NONE
    if program in DATABASE_CLIENTS.split() and re.search(DESTRUCTIVE_STATEMENT, " ".join(arguments)):
        yield DESTROYS_DATA
    if program == "curl" and re.search(r"(?i)(?:-X|--request)[ =]?DELETE\b", " ".join(arguments)):
        yield DESTROYS_DATA
    if program in ("rsync", "scp") and ":" in "".join(arguments[-1:]):
        yield SHIPS
    if program == "git" and _overwrites_paths_or_refs(parse_git_arguments(arguments), cwd):
        yield DISCARDS_WORK
    # A variable can carry options, as in `make lint ARGS=--fix` and `PYTEST_ADDOPTS=--snapshot-update`.
    variables = assignments + [token for token in arguments if "=" in token and not token.startswith("-")]
    options = list_enabled_options(
        arguments + [token for text in variables for token in text.partition("=")[2].split()]
    )
    is_cancelled = "--no-fix" in options or (program == "ruff" and "--diff" in options)
    if not is_cancelled and any(matches_term(REWRITING_OPTIONS, option) for option in options):
        yield REWRITES_FILES
    if any(re.match(REWRITING_VARIABLE, variable) for variable in variables):
        yield REWRITES_FILES


def is_task_runner(program: str) -> bool:
    return program in f"{MULTI_TASK_RUNNERS} {SINGLE_TASK_RUNNERS}".split()


def _is_unlisted_program(program: str) -> bool:
    is_listed = is_task_runner(program) or program in _NON_WRAPPERS.split()
    return not (is_listed or any(find_patterns(table, program) for table in _EFFECT_TABLES.values()))


def _list_wrapped_commands(program: str, arguments: list[str]) -> list[list[str]]:
    """Return the commands that `arguments` may contain if `program` is a wrapper, as in `yarn prisma migrate reset`."""
    if program in _NON_WRAPPERS.split() or program in MULTI_TASK_RUNNERS.split():
        return []
    operands = Arguments(arguments, GLOBAL_OPTIONS, leading=True).operands
    if operands[:1] in (["run"], ["exec"]):
        operands = Arguments(operands[1:], GLOBAL_OPTIONS, leading=True).operands
    elif operands[:1] == ["workspace"]:
        operands = operands[2:]
    if program in ("concurrently", "parallel"):
        return [["sh", "-c", operand] for operand in operands]
    if program in ("yarn", "pnpm", "bun"):
        return [operands] if operands[1:] else []
    forwarded = arguments[arguments.index("--") + 1 :] if "--" in arguments else []
    commands = [operands, forwarded] if _is_unlisted_program(program) else [forwarded] * is_task_runner(program)
    # A subcommand such as `migrate` or `rm` is no evidence of a wrapper, and neither is a single operand.
    return [argv for argv in commands if argv[1:] and argv[0] not in ("migrate", "rm", "cp", "mv", "patch", "down")]


def _overwrites_paths_or_refs(git: Arguments, cwd: str | None) -> bool:
    """Return whether the git arguments `git` overwrite local file changes or discard commits from a branch."""
    subcommand, *tokens = git.operands or [""]
    arguments = Arguments(tokens, "-b -B --orphan")
    if subcommand in ("fetch", "pull"):
        return any(re.match(r"\+.*:(?!refs/remotes/)", operand) for operand in arguments.operands)
    if subcommand != "checkout" or arguments.has_option("-b --orphan --detach -t --track"):
        return False
    if "--" in tokens[:-1] or len(arguments.operands) > 1:
        return True
    directory = cwd and join_path(cwd, *git.get_values("-C"))
    return any(
        re.search(rf"^[.:]|[*{UNKNOWN_NAME}]|/$|\.[a-z]{{2,}}$", operand)
        or (directory and os.path.lexists(os.path.join(directory, operand)))
        for operand in arguments.operands
    )


def is_artifact(path: str) -> bool:
    """Return whether the name of the relative `path` indicates build output, a cache or an installed dependency."""
    return any(matches_term(ARTIFACT_NAMES, name) for name in path.split("/"))


def is_data_file(path: str) -> bool:
    """Return whether `path` is a local database or a secrets file, based on its name."""
    return matches_term(DATA_FILE_NAMES, os.path.basename(path.rstrip("/"))) and not re.search("test|fixture", path)


def _classify_file_operation(program: str, arguments: Arguments) -> Iterator[str]:
    """Yield the side effect of removing or overwriting each path that `program` modifies with `arguments`."""
    paths = arguments.operands
    if program == "cp":
        paths = [] if arguments.has_option("-n --no-clobber") else paths[-1:]
    for index, path in enumerate(paths):
        name = os.path.basename(os.path.normpath(path))
        is_removed = program != "cp" and (program != "mv" or index < len(paths) - 1)
        if is_removed and (name == ".git" or (".git/" in path and not re.search(r"\.lock$|/hooks", path))):
            yield DISCARDS_WORK
        elif is_artifact(path) or (UNKNOWN_TEXT in path and not is_removed):
            yield NONE
        elif is_removed and program != "mv" and is_data_file(path):
            yield DESTROYS_DATA
        else:
            is_everything = is_removed and os.path.normpath(path) in (".", "..", "/", "*", "~", "/*")
            yield DISCARDS_WORK if is_everything and program != "mv" else REWRITES_FILES


def _classify_find(arguments: list[str], cwd: str | None, depth: int) -> Iterator[str]:
    names = [name for option, name in zip(arguments, arguments[1:]) if option in ("-name", "-iname")] or [UNKNOWN_NAME]
    commands = [["rm", "{}"]] if "-delete" in arguments else []
    commands += [arguments[index + 1 :] for index, token in enumerate(arguments) if token in ("-exec", "-execdir")]
    for command in commands:
        end = next((index for index, token in enumerate(command) if token in (";", "+")), len(command))
        for name in names:
            path = f"{arguments[0]}/{name}"
            yield from iterate_effects([token.replace("{}", path) for token in command[:end]], [], cwd, depth + 1)


def list_task_names(program: str, arguments: list[str]) -> list[str]:
    """Return the task names or the script path that `program` runs when given `arguments`."""
    if "/" in program or program.endswith(".sh"):
        return [program]
    value_options = f"{GLOBAL_OPTIONS} -x -o -I --tests --justfile --exclude-task" + " -w" * (program == "npm")
    operands = [
        token for token in Arguments(arguments, value_options).operands if "=" not in token and not token.isdigit()
    ]
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    if operands[:1] in (["run"], ["run-script"], ["task"]) and program not in ("make", "just"):
        operands = operands[1:]
    if program in MULTI_TASK_RUNNERS.split():
        return operands
    return operands[:1] if program in SINGLE_TASK_RUNNERS.split() and "-c" not in arguments[:1] else []


def split_task_name(name: str) -> list[str]:
    """Split the task `name` into words: `docs:deploy`, `docsDeploy` and `bin/docs-deploy.sh` give docs, deploy."""
    stem = re.sub(r"\.(?:\w?[jt]s|sh|bash|py|rb|ps1)$", "", os.path.basename(name))
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", stem)]


def classify_task_name(name: str) -> str:
    """Return the side effect that the task `name` implies. A verb like `deploy` must be its first or last word."""
    words = split_task_name(name)
    word_set = set(words)
    if word_set & {"dry", "check"}:
        return NONE
    if word_set & set(RESETTING_WORDS.split()) and word_set & set(DATA_WORDS.split()) and "test" not in words:
        return DESTROYS_DATA
    if {*words[:1], *words[-1:]} & set(SHIPPING_WORDS.split()) and not word_set & {"db", *HARMLESS_WORDS.split()}:
        return SHIPS
    updates_snapshots = "update" in words and word_set & {"test", "tests", "snapshot", "snapshots", "golden"}
    return REWRITES_FILES if updates_snapshots or word_set & set(REWRITING_WORDS.split()) else NONE
