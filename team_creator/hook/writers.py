"""Determine the paths that a command writes or removes."""

from __future__ import annotations

import os

from team_creator.hook.arguments import SED_IN_PLACE, Arguments, parse_git_arguments, parse_sed_arguments
from team_creator.hook.paths import FILE_SAMPLE_SIZE, join_path, sample_files
from team_creator.hook.readers import is_sed_filter
from team_creator.hook.shell import UNKNOWN_NAME, UNKNOWN_TEXT

# Programs that write every operand, with their options that take a value.
_OPERAND_WRITERS = {"tee": "", "touch": "-d -r -t", "truncate": "-r -s --size", "sponge": ""}
_REMOVING_PROGRAMS = ("rm", "rmdir", "shred", "unlink", "rimraf", "trash")
_COPYING_PROGRAMS = ("cp", "install", "ln", "mv", "rsync")
_OUTPUT_OPTIONS = {
    **dict.fromkeys(("base64", "curl", "sort", "tree"), "-o --output"),
    "docker": "--output",
    "gh": "-D --dir",
    "wget": "-O --output-document",
}
_DEVICE_PATHS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2", "/dev/fd/63")


class Target:
    """A path that is written, or removed recursively. It is absolute unless it starts with a placeholder."""

    def __init__(self, path: str, *, is_removed: bool = False) -> None:
        self.path, self.is_removed = path, is_removed


def make_absolute(cwd: str, token: str) -> str:
    return token if token.startswith((UNKNOWN_NAME, UNKNOWN_TEXT)) else join_path(cwd, token)


def _expand_globs(cwd: str, tokens: list[str]) -> list[str]:
    """Expand each glob in `tokens` in `cwd` to at most FILE_SAMPLE_SIZE paths.

    If a glob has more matches, append a placeholder path that ends in UNKNOWN_NAME.
    """
    paths = []
    for token in filter(None, tokens):
        path, matches = make_absolute(cwd, token), []
        if any(character in token for character in "*?[") and os.path.isabs(path) and not os.path.lexists(path):
            import glob  # few commands need it, and the import would slow every decision

            matches = sorted(glob.glob(join_path(glob.escape(cwd), token)))
        paths += matches[:FILE_SAMPLE_SIZE] or [path]
        paths += [path + UNKNOWN_NAME] if len(matches) > FILE_SAMPLE_SIZE else []
    return paths


def create_targets(cwd: str, tokens: list[str], *, is_removed: bool = False) -> list[Target]:
    files = [token for token in tokens if token not in _DEVICE_PATHS]
    return [Target(path, is_removed=is_removed) for path in _expand_globs(cwd, files)]


def find_file_operation_targets(program: str, arguments: list[str], cwd: str) -> list[Target] | None:
    """Return the paths that a file utility such as `cp` or `rm` modifies, or None if `program` is no file utility."""
    if program in _OPERAND_WRITERS:
        return create_targets(cwd, Arguments(arguments, _OPERAND_WRITERS[program]).operands)
    if program in _REMOVING_PROGRAMS:
        return create_targets(cwd, Arguments(arguments).operands, is_removed=True)
    if program in _COPYING_PROGRAMS and not (program == "rsync" and any(":" in token for token in arguments)):
        return _find_copy_targets(program, arguments, cwd)
    if program == "sed" and is_sed_filter(arguments):
        return create_targets(cwd, _list_in_place_files(program, arguments)) or None
    if program == "mkdir":
        directories = _expand_globs(cwd, Arguments(arguments, "-m").operands)
        return [Target(os.path.join(path, UNKNOWN_NAME)) for path in directories if not os.path.isdir(path)]
    if program in ("chmod", "chown"):
        return create_targets(cwd, [token for token in arguments if token != "-R"][1:])
    return None


def find_output_targets(program: str, arguments: list[str], cwd: str) -> list[Target]:
    """Return the files that `program` edits in place (`sed -i`) or writes through an output option in `arguments`."""
    if program == "git":
        git = parse_git_arguments(arguments)
        cwd, (subcommand, *tokens) = join_path(cwd, *git.get_values("-C")), git.operands or [""]
        if subcommand in ("rm", "mv") and not Arguments(tokens).has_option("-n --dry-run --cached"):
            return find_file_operation_targets(subcommand, tokens, cwd) or []
        return create_targets(cwd, Arguments(tokens, "--output").get_values("--output"))
    if program in _OUTPUT_OPTIONS:
        options = _OUTPUT_OPTIONS[program]
        return create_targets(cwd, [path for path in Arguments(arguments, options).get_values(options) if path != "-"])
    if program == "dd":
        return create_targets(cwd, [token.removeprefix("of=") for token in arguments if token.startswith("of=")])
    if program == "uniq":
        return create_targets(cwd, Arguments(arguments, "-f -s -w").operands[1:])
    return create_targets(cwd, _list_in_place_files(program, arguments))


def _list_in_place_files(program: str, tokens: list[str]) -> list[str]:
    if program in ("sed", "gsed"):
        arguments, _, files = parse_sed_arguments(tokens)
        return files if arguments.has_option(SED_IN_PLACE) else []
    if program in ("perl", "ruby"):
        arguments = Arguments(tokens, "-e -E -I -M -r", leading=True)
        return arguments.operands if arguments.has_option("-i") and arguments.has_option("-e -E") else []
    if program in ("awk", "gawk"):
        arguments = Arguments(tokens, "-F -v -i")
        return arguments.operands[1:] if "inplace" in arguments.get_values("-i") else []
    if program == "yq" and Arguments(tokens).has_option("-i --inplace"):
        return Arguments(tokens).operands[-1:]
    return []


def _find_copy_targets(program: str, tokens: list[str], cwd: str) -> list[Target]:
    directory_options = "" if program == "rsync" else "-t --target-directory"
    arguments = Arguments(tokens, f"{directory_options} -m -S --exclude")
    operands = arguments.operands + arguments.get_values(directory_options)
    if len(operands) == 1 and program == "ln":
        operands.append(".")
    if len(operands) <= 1:
        return []
    sources, destination = _expand_globs(cwd, operands[:-1]), make_absolute(cwd, operands[-1])
    is_directory = os.path.isdir(destination) or destination.endswith("/") or len(sources) > 1
    removes_sources = program == "mv" or arguments.has_option("--remove-source-files")
    targets = [Target(source.rstrip("/"), is_removed=True) for source in sources if removes_sources]
    targets += [Target(destination, is_removed=True)] if arguments.has_option("--delete") else []
    for source in sources:
        name = os.path.basename(source if program == "rsync" else source.rstrip("/"))
        copy = os.path.join(destination, name) if is_directory and not arguments.has_option("-T") else destination
        files = sample_files(source) if program != "ln" else []
        targets += [Target(os.path.join(copy, os.path.relpath(file, source))) for file in files] or [Target(copy)]
    return targets
