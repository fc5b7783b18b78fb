"""Fill the placeholders of a one-test or per-file form from small files of the repository."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import msgspec

from team_creator.hook.placeholders import expand_per_file_command, get_placeholder, list_placeholder_values
from team_creator.model.base import Table, Value
from team_creator.model.commands import Command
from team_creator.model.paths import find_nearest_ancestor, get_stem
from team_creator.profile.build import Profile
from team_creator.profile.commands.verified import PLACEHOLDER
from team_creator.scan.classify import File
from team_creator.verify.diagnosis import TEST_KINDS

MAX_SAMPLES = 3
_MAX_FILES_READ = 8  # in one directory
_MAX_DIRECTORIES = 40


class _Rules(Table, frozen=True):
    browser_command: str
    browser_test: str
    skipped_test: str
    class_definition: str
    test_definitions: dict[str, str]


class _Sample(Value, frozen=True):
    file: File
    test_name: str = ""
    class_name: str = ""
    line_number: int = 0


@cache
def _load_rules() -> _Rules:
    return msgspec.toml.decode(Path(__file__).with_name("samples.toml").read_bytes(), type=_Rules)


def list_sample_lines(profile: Profile, command: Command) -> list[str]:
    """Return up to MAX_SAMPLES command lines, each `command.run` filled in with a file from a different directory.

    The result is empty if no file fits the placeholders.
    """
    if not PLACEHOLDER.search(command.run):
        return [command.run]
    lines = (
        next(filter(None, (_fill_placeholders(profile, command, sample) for sample in samples)), "")
        for samples in _iter_sample_groups(profile, command)
    )
    return list(dict.fromkeys(islice(filter(None, lines), MAX_SAMPLES)))


def find_metacharacter_line(profile: Profile, command: Command) -> str:
    """Return `command.run` filled in for a test whose name contains parentheses, or "" if there is no such test.

    Running the line detects a name filter that treats the name as a regular expression.
    """
    if '"<test>"' not in command.run or re.search("regular expression|regex", command.remark):
        return ""
    samples = (sample for group in _iter_sample_groups(profile, command) for sample in group)
    return next((_fill_placeholders(profile, command, sample) for sample in samples if "(" in sample.test_name), "")


def _iter_sample_groups(profile: Profile, command: Command) -> Iterator[Iterator[_Sample]]:
    """Yield the sample files or tests for `command`, grouped by directory.

    Directories with more files come first, because they are more likely to belong to the test suite.
    """
    repo, is_test = profile.repo, command.kind in TEST_KINDS
    groups: dict[str, list[File]] = defaultdict(list)
    for directory in command.scope or (command.cwd,):
        for file in repo.list_files_under(directory):
            # Rust keeps unit tests in source files.
            has_kind = file.kind == ("test" if is_test else "source") or (file.kind, file.suffix) == ("source", ".rs")
            has_language = file.language in command.languages if command.languages else file.is_code
            if has_kind and has_language and file.path.isprintable():
                groups[file.directory].append(file)
    for files in sorted(groups.values(), key=len, reverse=True)[:_MAX_DIRECTORIES]:
        smallest = sorted(filter(lambda file: repo.get_size(file.path), files), key=lambda f: repo.get_size(f.path))
        if is_test:
            texts = ((file, repo.read_text(file.path)) for file in smallest[:_MAX_FILES_READ])
            yield (sample for file, text in texts for sample in _find_tests(command, file, text))
        else:
            yield map(_Sample, smallest)


def _find_tests(command: Command, file: File, text: str) -> Iterator[_Sample]:
    rules = _load_rules()
    pattern = next((value for key, value in rules.test_definitions.items() if file.suffix in key.split()), "")
    needs_browser = bool(re.search(rules.browser_command, command.run))
    if not pattern or re.search(rules.skipped_test, text, re.MULTILINE):
        return
    if bool(re.search(rules.browser_test, text)) != needs_browser:
        return
    for match in re.finditer(pattern, text, re.MULTILINE):
        preceding = text[: match.end()]
        is_function = match[0].startswith(("def", "async"))
        classes = [] if is_function else re.findall(rules.class_definition, preceding, re.MULTILINE)
        yield _Sample(file, match[match.lastindex or 0], "".join(classes[-1:]), preceding.count("\n") + 1)


def _fill_placeholders(profile: Profile, command: Command, sample: _Sample) -> str:
    """Return `command.run` with its placeholders filled from `sample`, or "" if a placeholder has no value."""
    run, cwd, path = command.run, command.cwd, sample.file.path
    packages = {package.path: package.name for package in profile.packages if package.name}
    if get_placeholder(run):
        line = expand_per_file_command(run, [path], cwd, packages)
        return "" if PLACEHOLDER.search(line) else line

    def get_value(name: str) -> str:
        return "".join(list_placeholder_values(name, [path], cwd, packages))

    test_name, class_name = sample.test_name, sample.class_name
    if "::<test>" in run and class_name and "<class>" not in run:
        test_name = f"{class_name}::{test_name}"
    if sample.file.suffix == ".py" and not class_name and "<class>" in run:
        return ""  # unittest runs no function outside a class
    package_path = posixpath.relpath(f"/{find_nearest_ancestor(sample.file.directory, packages) or cwd}", f"/{cwd}")
    module = package_path.replace("/", ":") if ":<module>" in run else package_path
    directory = posixpath.relpath(f"/{sample.file.directory}", f"/{cwd}")
    values = dict.fromkeys(("file", "path"), get_value("files")) | dict.fromkeys(("folder", "directory"), directory)
    values |= {
        "test": test_name,
        "class": class_name or get_stem(path),
        "line": str(sample.line_number or ""),
        "package": get_value("packages"),
        "label": get_value("modules"),
        "module": get_value("modules") if sample.file.suffix == ".py" else module,
    }
    if not all(values.get(name) for name in PLACEHOLDER.findall(run)):
        return ""

    def quote_value(match: re.Match[str]) -> str:
        value = values[match[1]]
        quote = next((quote for quote in "\"'" if run.count(quote, 0, match.start()) % 2), "")
        # Inside quotes, a value that the shell would expand closes them and is quoted separately.
        return value if quote and not re.search(r"""["'`$\\]""", value) else f"{quote}{shlex.quote(value)}{quote}"

    return PLACEHOLDER.sub(quote_value, run)
