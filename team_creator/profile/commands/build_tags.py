"""Find the Go test suites that need a build tag: without it, `go test` skips the files and reports success."""

import re
import shlex
from collections.abc import Iterator, Sequence

from team_creator.model.base import Location
from team_creator.model.commands import Command
from team_creator.model.paths import is_within, make_relative
from team_creator.scan.file_set import FileSet
from team_creator.scan.repository import Repository

_MAX_FILES_READ, _HEAD_BYTES = 100, 2048
_CONSTRAINT = re.compile(r"^//go:build ([\w !&()|]+)$", re.MULTILINE)
# The toolchain sets a platform's tags itself, so only a name for a kind of suite is passed.
_SUITE_TAG = re.compile(r"\w*(?:integration|e2e|acceptance|functional|smoke|system|test)\w*")
_GO_TEST = "go test "


def list_tagged_suites(commands: Sequence[Command], repo: Repository, files: FileSet) -> Iterator[Command]:
    """Yield a `go test -tags` command for each test-only directory in `files` whose Go tests need a single tag."""
    base = next((command for command in commands if command.kind == "test" and command.run.startswith(_GO_TEST)), None)
    for directory, members in files.by_directory.items() if base and "Go" in files.language_counts else ():
        tests = [file for file in members if file.suffix == ".go"]
        if not base or not tests or not is_within(directory, base.cwd) or any(file.kind != "test" for file in tests):
            continue
        heads = (repo.read_head(file.path, _HEAD_BYTES) for file in tests[:_MAX_FILES_READ])
        # Where any file needs a further tag, only the maintainers' documents can say which one to pass.
        tag, *other_constraints = {match[1] if (match := _CONSTRAINT.search(head)) else "" for head in heads}
        is_listed = any("-tags" in command.run and tag in command.run for command in commands)
        if _SUITE_TAG.fullmatch(tag) and not other_constraints and not is_listed:
            tagged, target = f"{_GO_TEST}-tags {tag} ", shlex.quote(f"./{make_relative(directory, base.cwd)}")
            # Such a suite often needs credentials, or changes a real service.
            guides = (f"read `{file.path}` first" for file in repo.by_directory[directory] if file.name == "README.md")
            yield Command(
                "test", tagged + target, base.cwd, False, (Location(tests[0].path),), label=f"Tests tagged {tag}",
                remark=next(guides, ""),
            )  # fmt: skip
