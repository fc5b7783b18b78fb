"""C and C++: CMake, Meson, Bazel and `#include` paths. One build is one package, whatever its subdirectories."""

from collections.abc import Callable, Iterator

from team_creator.ecosystems import Manifest, Plugin, find_ancestor_files, make_dependency
from team_creator.ecosystems.native import cmake
from team_creator.ecosystems.resolver import Project, find_closest_path
from team_creator.extract.build_script import HASH_COMMENTS, BuildScript
from team_creator.extract.documents import load_json
from team_creator.model.base import Location
from team_creator.model.code import Import
from team_creator.model.packages import Dependency
from team_creator.model.paths import ROOT, get_basename, get_parent, is_within, join_path
from team_creator.scan.repository import Repository

MAX_BUILD_SCRIPTS = 150  # per build; the shallowest are read
_MESON = r"\bdependency\s*\(\s*'([\w.+-]+)'(?:[^()]{0,100}?version\s*:\s*'([^']+)')?"
_CONAN = r"""(?m)(?:^|requires\s*[=(]\s*[\[(]?\s*["'])([a-z][\w.+-]*)/\[?([>=~^]*\d[\w.]*)"""


def _is_outermost_build_file(repo: Repository, path: str) -> bool:
    return get_parent(path) == ROOT or not any(
        find_ancestor_files(repo, get_parent(get_parent(path)), get_basename(path))
    )


def _collect_dependencies(
    repo: Repository,
    directory: str,
    scripts: list[str],
    find_requirements: Callable[[Repository, str], Iterator[tuple[str, str, Location]]],
) -> list[Dependency]:
    """Return the dependencies declared in the build `scripts` and the vcpkg and Conan manifests of `directory`."""
    scripts = [path for path in scripts if is_within(path, directory) and repo.files[path].kind in ("source", "test")]
    dependencies = [
        make_dependency(name, location, version, "dev" if repo.files[path].kind == "test" else "runtime")
        for path in sorted(scripts, key=lambda path: path.count("/"))[:MAX_BUILD_SCRIPTS]
        for name, version, location in find_requirements(repo, path)
    ]
    for entry in load_json(repo, join_path(directory, "vcpkg.json"))["dependencies"]:
        dependencies.append(make_dependency(entry.text or entry["name"].text, entry.location, entry["version>="].text))
    for name in ("conanfile.txt", "conanfile.py"):
        matches = BuildScript(repo, join_path(directory, name), HASH_COMMENTS).find_matches(_CONAN)
        dependencies += [make_dependency(match[1], location, match[2]) for match, location in matches]
    return dependencies


def read_cmake(repo: Repository, path: str) -> Manifest | None:
    if not _is_outermost_build_file(repo, path) or not (project := cmake.read_project(repo, path)):
        return None
    scripts = [
        file.path
        for file in repo.list_files_under(get_parent(path))
        if file.name == "CMakeLists.txt" or (file.suffix == ".cmake" and not file.name.startswith("Find"))
    ]
    dependencies = _collect_dependencies(repo, get_parent(path), scripts, cmake.find_requirements)
    return Manifest(name=project[0], description=project[1], dependencies=dependencies)


def _find_meson_requirements(repo: Repository, path: str) -> Iterator[tuple[str, str, Location]]:
    if "dependency" in repo.read_text(path):
        for match, location in BuildScript(repo, path, HASH_COMMENTS).find_matches(_MESON):
            yield match[1], match[2] or "", location


def read_meson(repo: Repository, path: str) -> Manifest | None:
    name = (
        BuildScript(repo, path, HASH_COMMENTS).find_first_capture(r"\bproject\s*\(\s*'([^']+)'")
        if _is_outermost_build_file(repo, path)
        else ""
    )
    if not name:
        return None
    scripts = [file.path for file in repo.find_files_by_name("meson.build") if "subprojects/" not in file.path]
    return Manifest(
        name=name, dependencies=_collect_dependencies(repo, get_parent(path), scripts, _find_meson_requirements)
    )


def read_bazel(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path, HASH_COMMENTS)
    name, version = r'\bname\s*=\s*"([^"]+)"', r'\bversion\s*=\s*"([^"]+)"'
    dependencies = []
    for span in script.find_blocks(r"\b(?:bazel_dep|http_archive|git_repository)\s*\("):
        is_dev = script.find_first_capture(r"(dev_dependency\s*=\s*True)", span)
        location, pinned = script.get_location(span[0]), script.find_first_capture(version, span)
        dependencies.append(
            make_dependency(script.find_first_capture(name, span), location, pinned, "dev" if is_dev else "runtime")
        )
    module_span = next(script.find_blocks(r"(?m)^(?:module|workspace)\s*\("), (0, 0))
    return Manifest(name=script.find_first_capture(name, module_span), dependencies=dependencies)


class IncludeResolver:
    def __init__(self, project: Project) -> None:
        self._repo = project.repo

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        """Yield the header file that the `#include` `statement` in the file `source` refers to, if it exists.

        The compiler's search path is unknown, so search the ancestors of `source` and the `include` and `src`
        directories.
        """
        if (sibling := join_path(get_parent(source), statement.module)) in self._repo.files:
            yield sibling
            return
        ending = f"/{statement.module}"
        paths = [
            file.path
            for file in self._repo.by_name.get(get_basename(statement.module), ())
            if f"/{file.path}".endswith(ending) and _is_include_directory(file.path[: -len(ending)], source)
        ]
        if path := find_closest_path(source, paths):
            yield path


def _is_include_directory(directory: str, source: str) -> bool:
    return not directory or source.startswith(f"{directory}/") or get_basename(directory) in ("include", "src")


PLUGIN = Plugin(
    {"cmake": read_cmake, "meson": read_meson, "bazel": read_bazel},
    create_resolver=IncludeResolver,
    placeholders={"cmake_tests": cmake.require_tests, "cmake_format": cmake.find_format_target},
)
