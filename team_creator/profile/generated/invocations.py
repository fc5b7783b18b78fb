"""Read the programs that tasks, shell scripts and CI steps invoke, with the paths that they name and write."""

import re
from collections.abc import Iterator
from itertools import pairwise
from os.path import splitext

from team_creator.extract.shell import UNKNOWN, Call, read_calls
from team_creator.extract.tasks.ci import read_jobs
from team_creator.extract.tasks.values import Job
from team_creator.model.base import Location, Value
from team_creator.model.paths import ROOT, get_basename, get_parent, is_within, join_path
from team_creator.profile.generated.evidence import Evidence
from team_creator.profile.generated.markers import HEADER_BYTES
from team_creator.profile.generated.tool_outputs import find_input_patterns
from team_creator.scan.repository import Repository

MAX_SCRIPT_DEPTH = 2
GENERATOR_NAME = re.compile(r"gen(?:erate)?(?![a-z])|(?<![a-z])(?:gen|proto|mock|openapi|swagger|extract|dump|sqlc)")

_OUTPUT_OPTION = re.compile(
    r"--?(?:[\w-]+_)?out(?:put)?(?:[-_]?(?:[dD]ir|[fF]ile|[pP]ath))?|-o|--?dest(?:ination)?|output:[\w:]+"
)
# Compilers that take an input operand and then an output operand.
_POSITIONAL_OUTPUT = re.compile(
    r"\b(?:lessc|sassc?)\b.*\.(?:less|s[ac]ss) (\S+\.css)(?!\S)|\bjson2ts \S+\.json (\S+\.ts)(?!\S)"
)
_SOURCE_OPERAND = re.compile(r"\w[\w./-]*\.(?:[cm]?[jt]s|py|go|rb)")
_MANIFESTS = ("Cargo.toml", "go.mod", "package.json", "pyproject.toml", "tsconfig.json")  # they only locate a program
_BUNDLE_TASK = re.compile(r"(?:build|bundle|compile|package)[\w:-]*")
# These programs install, test for or move a generator and its files, or have an `-o` that names no output.
_UTILITIES = re.compile(
    r"(?:\[+|:|awk|cat|chmod|command|cp|curl|diff|echo|find|git|grep|jq|ln|ls|mkdir|mv|printf|rm|sed|set|sort|tar|test"
    r"|touch|type|unzip|wget|which)(?: |$)|(?:\S+ ){1,2}(?:install|get|add)\b|\S+ --?version$"
)


class Invocation(Value, frozen=True):
    text: str  # the program and its arguments, in lowercase
    cwd: str
    location: Location
    paths: tuple[str, ...]  # the tracked files and directories among its arguments, except `outputs`
    outputs: tuple[str, ...]  # the tracked files and directories that an output option or a redirection names
    lacks_input: bool = False  # an operand is a source file that is missing from a tracked directory


def iter_invocations(repo: Repository, text: str, cwd: str, location: Location, depth: int = 0) -> Iterator[Invocation]:
    """Yield the program invocations in the shell `text`, run in `cwd`, and recursively in the scripts that it runs."""
    for call in read_calls(text):
        line = " ".join((get_basename(call.argv[0]), *call.argv[1:])).lower() if call.argv else ":"
        if _UTILITIES.match(line):
            continue
        directory = join_path(cwd, call.directory)
        # After `cd "$(dirname "$0")"`, the directory is unknown.
        bases = (directory,) if directory in repo.directories else (cwd, get_parent(location.path), ROOT)
        outputs, paths = _resolve_arguments(repo, call, bases)
        if line.startswith("go run . "):  # the directory names the program
            line = line.replace(".", get_basename(bases[0]).lower(), 1)
        call_location = Location(location.path, call.line + 1) if depth else location
        yield Invocation(
            line, bases[0], call_location, paths, outputs, bool(outputs) and _lacks_input(repo, call, bases)
        )
        for script in paths if depth < MAX_SCRIPT_DEPTH else ():
            if script.endswith((".sh", ".bash")) and line.startswith(("sh ", "bash ", get_basename(script).lower())):
                yield from iter_invocations(repo, repo.read_text(script), bases[0], Location(script), depth + 1)


def _resolve_arguments(repo: Repository, call: Call, bases: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return `(output_paths, other_paths)`: the repository paths in the arguments of `call`, resolved from `bases`."""
    outputs, paths = [*_resolve_path(repo, call.output_path, bases)], []
    for previous, argument in pairwise(("", *call.argv)):
        option, equals, value = argument.partition("=")
        if _OUTPUT_OPTION.fullmatch(option if equals else previous):
            outputs += _resolve_path(repo, (value or argument).rpartition(":")[2], bases)  # `--go_out=OPTIONS:PATH`
        elif "/*" in argument and not equals:
            paths += _resolve_path(repo, argument.partition("/*")[0], bases)
        elif "/" in argument or "." in argument:
            paths += _resolve_path(repo, value or argument, bases)
    if match := _POSITIONAL_OUTPUT.search(" ".join(call.argv)):
        outputs += _resolve_path(repo, match[match.lastindex or 0], bases)
        paths = [path for path in paths if path not in outputs]
    # A file that is both read and written is updated in place, so it is partly hand-written.
    return tuple(path for path in outputs if path not in paths or path not in repo.files), tuple(paths)


def _lacks_input(repo: Repository, call: Call, bases: tuple[str, ...]) -> bool:
    operands = (token for previous, token in pairwise(call.argv) if not previous.startswith("-"))
    sources = (token for token in operands if _SOURCE_OPERAND.fullmatch(token.removeprefix("./")))
    missing = (join_path(bases[0], token) for token in sources if not _resolve_path(repo, token, bases))
    return any(get_parent(path) in repo.directories for path in missing)


def iter_output_evidence(repo: Repository, invocation: Invocation, output: str) -> Iterator[tuple[str, Evidence]]:
    """Yield `(path, evidence)` for the file `output` of `invocation`, or for the CRDs in the directory `output`."""
    if output in repo.files:
        sources = (
            path for path in invocation.paths if not is_within(invocation.cwd, path) and not path.endswith(_MANIFESTS)
        )
        yield output, Evidence(invocation.location, inputs=find_input_patterns(repo, ROOT, map(_add_imports, sources)))
    elif "output:crd" in invocation.text:
        for file in repo.by_directory.get(output, ()):
            if "controller-gen.kubebuilder.io/version" in repo.read_head(file.path, HEADER_BYTES):
                yield file.path, Evidence(invocation.location)


def _add_imports(path: str) -> str:
    """Return a glob for the stylesheets that the Less or Sass file `path` may import, or else `path` itself."""
    suffix = splitext(path)[1]
    return join_path(get_parent(path), f"**/*{suffix}") if suffix in (".less", ".sass", ".scss") else path


def _resolve_path(repo: Repository, argument: str, bases: tuple[str, ...]) -> list[str]:
    """Return `[path]` for the first existing path of `argument` relative to `bases`, or [] if none exists."""
    _, variable, tail = argument.rpartition(UNKNOWN + "/")
    candidates = (join_path(base, tail) for base in (*bases, *[ROOT] * bool(variable)))
    return [path for path in candidates if tail and repo.has_path(path)][:1]


def find_verified_outputs(repo: Repository) -> Iterator[tuple[str, Evidence]]:
    """Yield `(path, evidence)` for each file that CI checks with `git diff` directly after running a generator."""
    jobs = list(read_jobs(repo))
    if any(get_basename(path) == "dist" and repo.classify_directory(path) == "generated" for path in repo.directories):
        for job in jobs:
            yield from _find_verified_bundles(repo, job)
    for job in jobs:
        for previous, step in zip((None, *job.steps), job.steps, strict=False):
            if "git diff" not in step.text:
                continue
            calls = [*read_calls(previous.text if previous else ""), *read_calls(step.text)]
            for generator, call in pairwise(calls):
                hint = " ".join(generator.argv).lower()
                if call.argv[:2] == ("git", "diff") and GENERATOR_NAME.search(hint):
                    paths = (join_path(join_path(step.cwd, call.directory), argument) for argument in call.argv[2:])
                    for path in filter(repo.files.__contains__, paths):
                        # A generator usually rewrites only one section of a document.
                        yield path, Evidence(step.location, repo.files[path].kind != "docs", (hint,))


def _find_verified_bundles(repo: Repository, job: Job) -> Iterator[tuple[str, Evidence]]:
    """Yield `(path, evidence)` for the files of each committed `dist/` that `job` rebuilds and checks with git."""
    task = ""
    for step in job.steps:
        paths = (join_path(step.cwd, token) for token in step.text.split() if token.endswith(".sh"))
        text = "\n".join((step.text, *(repo.read_text(path) for path in paths if path in repo.files)))
        for call in read_calls(text) if "diff" in text or _BUNDLE_TASK.search(text) else ():
            if call.argv[:1] in (("npm",), ("pnpm",), ("yarn",), ("bun",)) and _BUNDLE_TASK.fullmatch(call.argv[-1]):
                task = call.argv[-1]
            is_diff = task and call.argv[:1] == ("git",) and "diff" in call.argv
            for argument in call.argv[1:] if is_diff else ():
                for path in _resolve_path(repo, argument, (join_path(step.cwd, call.directory),)):
                    if get_basename(path) == "dist":
                        evidence = Evidence(step.location, command_hints=(f"run {task}", f"yarn {task}"))
                        yield from ((file.path, evidence) for file in repo.list_files_under(path))
