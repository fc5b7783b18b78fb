"""Read Mage targets from their literal text; nothing is compiled."""

import re
import shlex
from collections.abc import Iterator

from team_creator.extract.build_script import SLASH_COMMENTS, BuildScript
from team_creator.extract.tasks.values import OPAQUE, Task
from team_creator.scan.repository import Repository

# gofmt puts only a function's closing brace in the first column.
_TARGET = r"(?m)^func (?:\((?:\w+ )?([A-Z]\w*)\) )?([A-Z]\w*)\(([^()]*)\)(?: error)? \{\n((?:(?:\t.*)?\n)*+)\}"
_SHELL_CALL = re.compile(r'\bsh\.RunV?\(((?:"[^"\\\n]*",? ?)+)\)')
_DEPENDENCY_CALL = re.compile(r"\bmg\.(?:Serial)?Deps\(([\w., ]+)\)")


def read_magefile(repo: Repository, path: str) -> Iterator[Task]:
    """Yield the targets of the magefile `path`, named `namespace:target` in lower case."""
    for match, location in BuildScript(repo, path, SLASH_COMMENTS).find_matches(_TARGET):
        namespace, name, parameters, code = match.groups("")
        lines = [shlex.join(re.findall(r'"([^"]*)"', arguments)) for arguments in _SHELL_CALL.findall(code)]
        dependencies = [item for names in _DEPENDENCY_CALL.findall(code) for item in re.findall(r"[\w.]+", names)]
        has_other_calls = bool(re.search(r"\w\(", _DEPENDENCY_CALL.sub("", _SHELL_CALL.sub("", code))))
        yield Task(
            f"{namespace}:{name}".lstrip(":").lower(),
            "\n".join([*lines, *[OPAQUE] * has_other_calls]),
            location,
            tuple(item.replace(".", ":").lower() for item in dependencies),
            is_hidden=not re.fullmatch(r"(?:\w+ context\.Context)?", parameters),
        )
