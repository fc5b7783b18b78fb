"""State shared by the modules of one Gradle build: version catalogs, constants and convention plugins."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from team_creator.ecosystems import find_ancestor_files
from team_creator.extract.build_script import SLASH_COMMENTS, BuildScript, Span
from team_creator.extract.documents import Node, load_toml
from team_creator.model.paths import get_basename, get_parent, get_stem, join_path, list_ancestors
from team_creator.scan.repository import Repository

SETTINGS = ("settings.gradle", "settings.gradle.kts")
SCRIPTS = ("build.gradle", "build.gradle.kts")
_LOGIC_DIRECTORIES = (
    "buildSrc",
    "build-logic",
    "buildLogic",
    "build-plugins",
    "build-conventions",
    "gradle",
    "plugins",
)
_CONSTANT = r"""\b(\w++)["']?[ \t]*+[=:]\s*+["']([^"'\s]++)["']"""
_VARIABLE = re.compile(r"\$\{(?:\w+\.)*(\w+)\}|\$(?:\w+\.)*(\w+)")
_INCLUDE = r"""\binclude[\s(]++((?:["'][\w:./-]++["'][\s,]*+)++)"""
_MODULE_BLOCK = r"""(?m)^(?:(?:sub|all)projects|project\(["'][\w:.-]++["']\))\s*+\{"""

ScriptRegion = tuple[str, Span | None]  # a script, or a block in it
Coordinates = tuple[str, str]  # `group:artifact` or a plugin's id, and a version


def normalize_accessor(alias: str) -> str:
    """Return `alias` in lower case without separators, so that `foo-bar`, `foo.bar` and `fooBar` compare equal."""
    return re.sub(r"[-_.:/]", "", alias).lower()


def _read_constants(script: BuildScript) -> dict[str, str]:
    """Map the name of each string constant in `script` to its value.

    The name gets a `:` suffix if the value is Maven coordinates, because a version constant may have the same name.
    """
    return {f"{name}:" if ":" in value else name: value for name, value in re.findall(_CONSTANT, script.text)}


class GradleBuild:
    def __init__(self, repo: Repository, directory: str) -> None:
        self.repo, self.directory = repo, directory
        self.plugin_versions: dict[str, str] | None = None  # declared in the root scripts; filled on first use
        self._scripts: dict[str, BuildScript] = {}
        self._get_script_constants = cache(_read_constants)

    @staticmethod
    def load_build(repo: Repository, path: str) -> GradleBuild:
        directory = get_parent(next(iter(find_ancestor_files(repo, get_parent(path), *SETTINGS)), path))
        build: GradleBuild = repo.documents.setdefault((directory, "Gradle"), GradleBuild(repo, directory))
        return build

    def load_script(self, path: str) -> BuildScript:
        if path not in self._scripts:
            self._scripts[path] = BuildScript(self.repo, path, SLASH_COMMENTS)
        return self._scripts[path]

    @cached_property
    def catalog(self) -> dict[str, list[Coordinates]]:
        """The Gradle version catalog entries, keyed by normalized accessor, such as `libsokhttp` for `libs.okhttp`."""
        entries: dict[str, list[Coordinates]] = {}
        for ancestor in list_ancestors(self.directory):  # an included build can use the enclosing build's catalog
            for file in self.repo.by_directory.get(join_path(ancestor, "gradle"), ()):
                if file.name.endswith(".versions.toml"):
                    entries = (
                        dict(_read_catalog_entries(get_stem(file.name), load_toml(self.repo, file.path))) | entries
                    )
        return entries

    @cached_property
    def _logic_paths(self) -> list[str]:
        files = (
            file for name in _LOGIC_DIRECTORIES for file in self.repo.list_files_under(join_path(self.directory, name))
        )
        return [
            file.path
            for file in files
            if file.suffix in (".kt", ".kts", ".gradle", ".groovy")
            and file.kind == "source"
            and (not file.path.startswith(join_path(self.directory, "plugins")) or ".gradle" in file.name)
        ]

    @cached_property
    def root_scripts(self) -> list[BuildScript]:
        files = self.repo.by_directory.get(self.directory, ())
        return [self.load_script(file.path) for file in files if file.name.endswith((".gradle", ".gradle.kts"))]

    @cached_property
    def constants(self) -> dict[str, str]:
        scripts = [*map(self.load_script, self._logic_paths), *self.root_scripts]
        properties = self.repo.read_text(join_path(self.directory, "gradle.properties"))
        constants = dict(re.findall(r"(?m)^(\w*[vV]ersion\w*) *= *(\d\S*)", properties))
        for script in scripts:
            constants |= self._get_script_constants(script)
        return constants

    def expand_variables(self, text: str, script: BuildScript) -> str:
        def get_value(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            return self._get_script_constants(script).get(name) or self.constants.get(name, "$")

        return _VARIABLE.sub(get_value, text)

    def list_included_directories(self, settings: BuildScript) -> list[str]:
        """Return the default directory of each project that the `settings` script includes."""
        names = (name for match, _ in settings.find_matches(_INCLUDE) for name in re.findall(r"[\w:./-]+", match[1]))
        return list(dict.fromkeys(join_path(self.directory, name.strip(":").replace(":", "/")) for name in names))

    def list_injected_regions(self, directory: str) -> list[ScriptRegion]:
        """Return the root script's `subprojects {}` and `project(":name") {}` blocks that apply to `directory`."""
        return [] if directory == self.directory else self._regions_by_module[""] + self._regions_by_module[directory]

    @cached_property
    def _regions_by_module(self) -> dict[str, list[ScriptRegion]]:
        blocks: dict[str, list[ScriptRegion]] = defaultdict(list)
        for script in (script for script in self.root_scripts if get_basename(script.path) in SCRIPTS):
            for start, end in script.find_blocks(_MODULE_BLOCK):
                name = script.find_first_capture(r"""["'](.+)["']""", (script.text.rfind("project", 0, start), start))
                blocks[name and self.module_directories.get(normalize_accessor(name), "-")].append(
                    (script.path, (start, end))
                )
        return blocks

    @cached_property
    def module_directories(self) -> dict[str, str]:
        """The module directories, keyed by normalized project path and also by normalized directory name.

        The second key is needed because the settings script may rename a project.
        """
        directories = [file.directory for file in self.repo.list_files_under(self.directory) if ".gradle" in file.name]
        directories += [
            directory
            for script in self.root_scripts
            if get_basename(script.path) in SETTINGS
            for directory in self.list_included_directories(script)
            if directory in self.repo.directories
        ]
        start = len(join_path(self.directory, "_")) - 1
        return {
            normalize_accessor(name): directory for directory in directories for name in (get_basename(directory),)
        } | {normalize_accessor(directory[start:]): directory for directory in directories}

    @cached_property
    def convention_plugins(self) -> dict[str, list[str]]:
        """The source paths of each Gradle plugin defined in this build, keyed by plugin id."""
        plugins = {
            get_basename(path).partition(".gradle")[0]: [path]
            for path in self._logic_paths
            if "/src/main/" in path and ".gradle" in get_basename(path)
        }
        classes = {get_stem(path): path for path in self._logic_paths}
        for script in (self.load_script(path) for path in self._logic_paths if get_basename(path) in SCRIPTS):
            for span in script.find_blocks(r"\b(?:register|create)\([^()\n]*\)\s*\{"):
                alias = script.find_first_capture(r"\bid\s*=\s*([\w.]+?)(?:\.asProvider\(\))?\.get\(", span)
                plugin_id = script.find_first_capture(r"""\bid\s*=\s*["']([\w.-]+)""", span)
                plugin_id = plugin_id or self.catalog.get(normalize_accessor(alias), [("", "")])[0][0]
                if path := classes.get(
                    script.find_first_capture(r"""implementationClass\s*=\s*["'](?:\w+\.)*(\w+)""", span)
                ):
                    plugins[plugin_id] = [path]
        return {name: paths + self._find_helper_files(paths[0]) for name, paths in plugins.items()}

    @cached_property
    def _function_paths(self) -> dict[str, str]:
        return {
            name: path
            for path in self._logic_paths
            for name in re.findall(r"(?<!override )fun (?:<[^>\n]*> )?Project\.(\w+)\(", self.load_script(path).text)
        }

    def _find_helper_files(self, path: str) -> list[str]:
        called_names = re.findall(r"\b(\w++)[(<]", self.load_script(path).text)
        return sorted({self._function_paths[name] for name in called_names if name in self._function_paths} - {path})


def _read_catalog_entries(name: str, catalog: Node) -> Iterator[tuple[str, list[Coordinates]]]:
    def get_version(entry: Node) -> str:
        declared = entry["version"]
        declared = catalog["versions"][declared["ref"].text] if declared["ref"] else declared
        return declared.text or declared["strictly"].text or declared["require"].text

    libraries = {}
    for alias, entry in catalog["libraries"].items():
        parts = (entry.text or entry["module"].text or f"{entry['group'].text}:{entry['name'].text}").split(":")
        libraries[normalize_accessor(alias)] = ":".join(parts[:2]), "".join(parts[2:3]) or get_version(entry)
        yield normalize_accessor(name + alias), [libraries[normalize_accessor(alias)]]
    for alias, bundle in catalog["bundles"].items():
        yield (
            normalize_accessor(f"{name}bundles{alias}"),
            [libraries[key] for key in map(normalize_accessor, bundle.texts) if key in libraries],
        )
    for alias, entry in catalog["plugins"].items():
        plugin, _, pinned = (entry.text or entry["id"].text).partition(":")
        yield normalize_accessor(f"{name}plugins{alias}"), [(plugin, pinned or get_version(entry))]
