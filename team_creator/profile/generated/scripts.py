"""Find the files that a repository's generator scripts reference, and those that they evidently write."""

import re
from collections.abc import Iterator
from itertools import islice

from team_creator.model.base import Location
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.profile.generated.evidence import Evidence, EvidenceByPath
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MAX_SCRIPTS = 40
_MAX_REFERENCES = 30
_SCRIPT_BYTES = 2**16
_MAX_LINE_LENGTH = 300
_GENERATOR_NAME = re.compile(r"(?:^|[-_])(?:(?:re|code)?gen(?:erate)?|fetch|dump|update)(?:[-_.]|$)")
_FILE_NAME = re.compile(r"""["'/ ]([\w.@/-]*\w\.[a-z]{1,6})(?=["'}]|\s*$)""")
_ASSIGNMENT = re.compile(r"\s*(?:(?:const|let|var|my|export) )?\$?(\w+)(?:: ?[\w&]+)? ?:?=")
# In these regexes, NUL is a placeholder for the file name literal or for the variable that stores it.
_WRITE_ACCESS = (
    r"""open\([^\n]*\0[^\n]*["']wb?["']|\0["')]*\.(?:write_text|write_bytes|open\(["']w)"""
    r"""|(?:[wW]rite\w*|file_put_contents|[cC]reate)\((?:[^,\n]*|(?:path\.\w+|join)\([^)\n]*)\0"""
    r"""|(?<![>=-])> ?["$\w/{}]*\0"""
)
_READ_ACCESS = r"""\0["')]*\.read_|(?:[rR]ead\w*|file_get_contents)\([^,\n]*\0|open\([^,\n]*\0["']?(?:\)|, ["']r)"""


def read_generator_scripts(repo: Repository) -> dict[File, str]:
    """Map each script in `repo` whose file name suggests a code generator to the start of its text."""
    names = repo.find_names_containing("gen", "fetch", "dump", "update")
    candidates = repo.find_files_by_name(*filter(_GENERATOR_NAME.search, names))
    scripts = [file for file in candidates if file.kind == "source" and (file.is_code or not file.suffix)]
    # An `update` script often rewrites only a section; a shell redirection evidently replaces the file.
    scripts = [file for file in scripts if "update" not in file.name or file.suffix == ".sh"]
    scripts.sort(key=lambda file: file.path.count("/"))
    return {script: repo.read_head(script.path, _SCRIPT_BYTES) for script in scripts[:MAX_SCRIPTS]}


def find_header_script(scripts: dict[File, str], file_name: str, header: str) -> str:
    """Return the path of the script in `scripts` that contains both `file_name` and the marker line of `header`.

    Return "" unless exactly one script matches.
    """
    marker = next((line.strip() for line in header.split("\n") if "generated" in line.lower()), "")
    paths = [script.path for script, text in scripts.items() if marker and marker in text and file_name in text]
    return paths[0] if len(paths) == 1 else ""


def find_tool_script(scripts: dict[File, str], directory: str, hints: tuple[str, ...]) -> str:
    """Return the only script that imports a tool in `hints` and quotes the name of the output `directory`, or ""."""
    tools = [hint for hint in hints if hint.isidentifier()]
    imports = re.compile(rf"""(?m)^(?:from|import) (?:.* from ["'])?(?:{"|".join(tools)})\b""")
    quoted = re.compile(rf"""["'/]{re.escape(get_basename(directory))}/?["']""")
    paths = [script.path for script, text in scripts.items() if tools and imports.search(text) and quoted.search(text)]
    return paths[0] if len(paths) == 1 else ""


def scan_generator_scripts(repo: Repository, scripts: dict[File, str]) -> tuple[EvidenceByPath, set[str]]:
    """Return evidence for the files that `scripts` write, and the set of all paths that they reference."""
    outputs: EvidenceByPath = {}
    referenced_paths = set()
    for script, text in scripts.items():
        for line_number, line, literal, path in islice(_iter_file_references(repo, script, text), _MAX_REFERENCES):
            referenced_paths.add(path)
            if _is_write_only(text, line, literal):
                outputs[path] = Evidence(Location(script.path, line_number), declared=False, generator_path=script.path)
    return outputs, referenced_paths


def _iter_file_references(repo: Repository, script: File, text: str) -> Iterator[tuple[int, str, str, str]]:
    """Yield (line number, line, literal, resolved path) for each unambiguous file name in the `text` of `script`."""
    for line_number, line in enumerate(text.split("\n"), 1):
        if "." not in line or len(line) > _MAX_LINE_LENGTH or line.lstrip().startswith(("#", "//", "*", "import ")):
            continue
        for literal in _FILE_NAME.findall(line):
            files = [file.path for file in repo.by_name.get(get_basename(literal), ())]
            path_suffix = "/" + literal.lstrip("./")
            sibling = join_path(get_parent(script.path), literal)
            paths = [sibling] if sibling in files else [path for path in files if f"/{path}".endswith(path_suffix)]
            if len(paths) == 1 and paths[0] != script.path:
                yield line_number, line, literal, paths[0]


def _is_write_only(text: str, line: str, literal: str) -> bool:
    """Return whether the script `text` writes and never reads the file named by the string `literal` in `line`."""
    # A script that also reads the file updates only a part of it; the rest is written by hand.
    variable = _ASSIGNMENT.match(line)
    aliases = [literal, *([variable[1]] if variable else [])]
    lines = (line for line in text.split("\n") if len(line) <= _MAX_LINE_LENGTH)
    code = "\n".join(line for line in lines if any(alias in line for alias in aliases)).replace(literal, "\0")
    if variable:
        code = "".join("\0" if token == variable[1] else token for token in re.split(r"(\w+)", code))
    return bool(re.search(_WRITE_ACCESS, code)) and not re.search(_READ_ACCESS, code)
