"""Side effects that depend on the repository's files: writes to tracked paths, and input of database clients."""

import re
from fnmatch import fnmatchcase

from team_creator.extract.shell import UNKNOWN, Call
from team_creator.hook.effects import (
    DESTROYS_DATA,
    NONE,
    REWRITES_FILES,
    classify_argv,
    get_most_severe,
    is_artifact,
)
from team_creator.model.paths import get_basename, get_pattern_directory, join_path
from team_creator.profile.commands.argv import get_program_name, split_arguments
from team_creator.profile.commands.tables import Argv
from team_creator.scan.repository import Repository

MAX_INPUT_CHARACTERS = 20_000

REMOVERS = frozenset({"rm", "rimraf", "del", "del-cli", "unlink", "shred", "trash"})
_COPIERS = frozenset({"cp", "mv", "rsync", "install"})
_EDITORS = frozenset({"sed", "perl"})
FILE_PROGRAMS = REMOVERS | _COPIERS | _EDITORS | {"tee", "truncate", "sponge", "find"}
# Each client, with the arguments that precede a statement.
_DATABASE_CLIENTS = frozendict(
    {"psql": ("-c",), "mysql": ("-e",), "mariadb": ("-e",), "sqlite3": (), "mongosh": ("--eval",), "redis-cli": ()}
)
_DATABASE_FILE = re.compile(r"(?!.*(?:test|tmp|temp|cache|cov)).*\.(?:sqlite3?|db|duckdb)\*?", re.IGNORECASE)
_DATA_DIRECTORY = re.compile(r"\.?(?:(?:pg|db|postgres|mysql|mongo|redis)?[-_]?data|volumes|uploads|media)(?:/\*)?")
_SUBPROCESS_CALL = re.compile(
    r"""\b(?:subprocess\.\w+|check_call|system|exec(?:File)?Sync|spawnSync|execa)\(\s*(\[?\s*["'`][^()]{1,300})"""
)
_LOCAL_SETTINGS = re.compile(r"\.env(?:\.local|\.development)?")


def classify_file_writes(repo: Repository, argv: Argv, cwd: str) -> str:
    """Return the side effect that the file command `argv`, run in `cwd`, has on the files of `repo`."""
    program = get_program_name(argv[0])
    operands = split_arguments(argv[1:], ()).operands
    if program == "find":
        return _classify_find_command(repo, argv, cwd)
    if program in _EDITORS and not any(re.match(r"-[a-zA-Z]{0,2}i|--in-place", token) for token in argv):
        return NONE
    if program in _COPIERS:
        operands = () if "-n" in argv else operands if program == "mv" else _find_destinations(repo, operands, cwd)
    return get_most_severe([_classify_path(repo, cwd, operand) for operand in operands])


def has_path_dependent_effect(program: str, argv: Argv) -> bool:
    """Return whether the side effect of `program` with `argv` depends on whether its path operands are tracked."""
    if program == "find":
        return "-delete" in argv or not REMOVERS.isdisjoint(argv)
    return program in FILE_PROGRAMS and program not in _EDITORS


def classify_redirections(repo: Repository, call: Call, cwd: str) -> str:
    """Return the most severe side effect of the output redirections of `call` and of its input to a database client."""
    effects = [_classify_path(repo, cwd, path) for path in call.written_paths]
    if client := next((token for token in map(get_basename, call.argv) if token in _DATABASE_CLIENTS), None):
        paths = (join_path(cwd, token.rpartition("=")[2]) for token in (call.input_path, *call.argv[1:]))
        for text in filter(None, (call.input_text, *(repo.read_head(path, MAX_INPUT_CHARACTERS) for path in paths))):
            statements = text.split() if client == "redis-cli" else [text]
            database = ["database"] * (client == "sqlite3")
            effects.append(classify_argv([client, *database, *_DATABASE_CLIENTS[client], *statements]))
    return get_most_severe(effects)


def classify_subprocesses(source: str) -> str:
    """Return the most severe side effect of the literal subprocess commands in the program text `source`.

    `source` is Python, JavaScript or Ruby. The REWRITES_FILES effect is ignored.
    """
    lines = (" ".join(re.findall(r"""[^\s"'`,\[\]]+""", match[1])) for match in _SUBPROCESS_CALL.finditer(source))
    effects = (classify_argv(["sh", "-c", line]) for line in lines)
    # Whether a rewritten path is tracked depends on code that is not evaluated.
    return get_most_severe(effect for effect in effects if effect != REWRITES_FILES)


def _find_destinations(repo: Repository, operands: Argv, cwd: str) -> Argv:
    if operands and join_path(cwd, operands[-1]) in repo.directories:
        return tuple(join_path(operands[-1], get_basename(source)) for source in operands[:-1])
    return operands[-1:]


def _classify_find_command(repo: Repository, argv: Argv, cwd: str) -> str:
    if "-delete" not in argv and REMOVERS.isdisjoint(argv):
        return NONE
    directory = join_path(cwd, argv[1]) if argv[1:] and not argv[1].startswith("-") else cwd
    patterns = split_arguments(argv[1:], ("-name=", "-iname=", "-path=")).get_values(("-name=", "-iname=", "-path="))
    files = () if "-empty" in argv else repo.list_files_under(directory)
    is_tracked = any(fnmatchcase(file.name, pattern) for pattern in patterns or ["*"] for file in files)
    return REWRITES_FILES if is_tracked else NONE


def _classify_path(repo: Repository, cwd: str, operand: str) -> str:
    """Return the side effect of overwriting or removing the path `operand`, which is relative to `cwd`."""
    path = join_path(cwd, operand)
    if operand.startswith("~/") and not is_artifact(operand) and "cache" not in operand.lower():
        return REWRITES_FILES
    if not operand or UNKNOWN in cwd + operand or path.startswith(("/", "../")):
        return NONE
    if _DATABASE_FILE.fullmatch(path) or (_DATA_DIRECTORY.fullmatch(path) and not repo.has_path(path)):
        return DESTROYS_DATA
    if repo.has_path(path) or _LOCAL_SETTINGS.fullmatch(get_basename(path)):
        return REWRITES_FILES
    files = repo.list_files_under(get_pattern_directory(f"/{path}")) if "*" in path else ()
    depth = path.count("/") + 1
    prefixes = (file.path if "**" in path else "/".join(file.path.split("/")[:depth]) for file in files)
    is_tracked = any(fnmatchcase(prefix, path) and not get_basename(prefix).startswith(".") for prefix in prefixes)
    return REWRITES_FILES if is_tracked else NONE
