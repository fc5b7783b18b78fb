"""Read Rake tasks from their literal text; nothing is evaluated."""

import re
from collections.abc import Iterator

from team_creator.extract.tasks.values import DEFAULT_TASK, OPAQUE, Task
from team_creator.model.base import Location
from team_creator.scan.repository import Repository

_RAKE_TASK = re.compile(r"""( *)(namespace|task|multitask)[ (]+:?["']?([\w:]*\w)["']?(.*)""")
_RAKE_LIBRARY = re.compile(r"""( *)([\w:]+Task)\.(?:new|create)\b[ (]*(?:[:"'](\w+))?""")
_RAKE_SHELL = re.compile(r"""\b(?:sh|system|exec)[ (]+(?:"([^"]+)"|'([^']+)')""")
_RAKE_INVOKE = re.compile(r"""Rake::Task\[[:"']+([\w:]+)""")
# The default task name of each task library, and an equivalent command.
_RAKE_LIBRARIES = {
    "Rake::TestTask": ("test", "minitest"),
    "Minitest::TestTask": ("test", "minitest"),
    "RSpec::Core::RakeTask": ("spec", "rspec"),
    "RuboCop::RakeTask": ("rubocop", "rubocop"),
}


def read_rakefile(repo: Repository, path: str) -> Iterator[Task]:
    """Yield the tasks of the Rakefile `path`. Delimit blocks by indentation, to avoid loading the Ruby grammar."""
    lines = repo.read_text(path).split("\n")
    matches = (_RAKE_TASK.match(line) or _RAKE_LIBRARY.match(line) for line in lines)
    starts = [(index, match) for index, match in enumerate(matches) if match]
    namespaces: list[tuple[int, str]] = []
    for (index, match), (end, _) in zip(starts, [*starts[1:], (len(lines), None)], strict=False):
        namespaces = [entry for entry in namespaces if entry[0] < len(match[1])]
        prefix = "".join(f"{name}:" for _, name in namespaces)
        location = Location(path, index + 1)
        if match[2] == "namespace":
            namespaces.append((len(match[1]), match[3]))
        elif match[2] in _RAKE_LIBRARIES:
            name, body = _RAKE_LIBRARIES[match[2]]
            yield Task(prefix + (match[3] or name), body, location)
        elif match.re is _RAKE_TASK:
            block = "\n".join(lines[index:end])
            body = "\n".join(double or single for double, single in _RAKE_SHELL.findall(block)).replace("#{", "${")
            prerequisites = re.findall(r"\w[\w:]*", match[4].partition(" do")[0].replace("%i", "").replace("%w", ""))
            prerequisites = [
                *prerequisites,
                *(prefix + prerequisite for prerequisite in prerequisites if prefix),
                *_RAKE_INVOKE.findall(block),
            ]
            name = DEFAULT_TASK if match[3] == "default" else prefix + match[3]
            yield Task(
                name,
                body or OPAQUE * (" do" in match[4]),
                location,
                tuple(prerequisites),
                is_hidden=match[4][:1] == ",",
            )
