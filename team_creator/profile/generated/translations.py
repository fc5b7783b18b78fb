"""Find the translation files that Crowdin or Transifex overwrites. Their source files are written by hand."""

import re
from collections.abc import Iterator, Sequence

from team_creator.extract.documents import load_yaml
from team_creator.model.base import Location
from team_creator.model.paths import get_basename, get_parent, get_stem, join_path, make_relative
from team_creator.profile.generated.evidence import Evidence
from team_creator.profile.generated.tool_outputs import find_input_patterns, match_files
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository
lazy from team_creator.extract.ini import load_ini

# The placeholders for a locale or a file name in a translation path.
_PLACEHOLDER = re.compile(r"%(?:original_)?file_name%(?:\.%file_extension%)?|%\w+%|<lang>")

_LOCALE_FILE = re.compile(r"(?:^|/)(?:%\w*(?:code|locale)\w*%|<lang>)\.\w+$")
_LOCALE = re.compile(r"[a-z]{2,3}(?:[-_@+].*)?")

_EXTRACTION_HINTS = ("makemessages", "pybabel extract", "xgettext", "lingui extract")

_FileMapping = tuple[str, str, str, Location]  # base directory, source pattern, translation template, config location


def find_managed_translations(repo: Repository) -> Iterator[tuple[str, Evidence]]:
    mappings = [*_read_crowdin_configs(repo), *_read_transifex_configs(repo)]
    source_lists = [match_files(repo, base, pattern.lstrip("/")) for base, pattern, _, _ in mappings]
    source_paths = {file.path for sources in source_lists for file in sources}
    for (base, source_pattern, template, location), sources in zip(mappings, source_lists, strict=True):
        names = {file.name for file in sources} if "%original_file_name%" in template else None
        evidence = Evidence(location, inputs=find_input_patterns(repo, base, [source_pattern.lstrip("/")]))
        for file in _match_translations(repo, base, template, sources):
            has_source = file.name in names if names else file.suffix.startswith(sources[0].suffix[:3])
            if has_source and file.path not in source_paths:
                yield file.path, evidence
                if (compiled_path := file.path.removesuffix(".po") + ".mo") in repo.files:
                    yield compiled_path, evidence


def _match_translations(repo: Repository, base: str, template: str, sources: Sequence[File]) -> Iterator[File]:
    """Yield the files under `base` that match the translation path `template` for one of `sources`."""
    directories = (make_relative(file.directory, base) for file in sources)
    for expanded in dict.fromkeys(template.replace("%original_path%", directory) for directory in directories):
        pattern = _PLACEHOLDER.sub("*", expanded).lstrip("/").removeprefix("./")
        # A directory of translations can also hold an index or a list of languages.
        has_locale_name = bool(_LOCALE_FILE.search(expanded))
        for file in match_files(repo, base, pattern) if pattern else ():
            if not has_locale_name or _LOCALE.fullmatch(get_stem(file.name)):
                yield file


def find_extracted_catalogs(repo: Repository) -> Iterator[tuple[str, Evidence]]:
    """Yield `(path, evidence)` for each gettext source catalog in a Crowdin or Transifex configuration."""
    for base, source_pattern, _, location in (*_read_crowdin_configs(repo), *_read_transifex_configs(repo)):
        for file in match_files(repo, base, source_pattern.lstrip("/")):
            if file.suffix in (".po", ".pot"):
                yield file.path, Evidence(location, declared=False, command_hints=_EXTRACTION_HINTS)


def _read_crowdin_configs(repo: Repository) -> Iterator[_FileMapping]:
    for file in repo.find_files_by_name("crowdin.yml", "crowdin.yaml", ".crowdin.yml"):
        if ".github/workflows/" not in file.path:
            document = load_yaml(repo, file.path)
            base = join_path(file.directory, document["base_path"].text or ".")
            for entry in document["files"]:
                yield base, entry["source"].text, entry["translation"].text, entry["translation"].location


def _read_transifex_configs(repo: Repository) -> Iterator[_FileMapping]:
    for file in repo.find_files_by_name("config"):
        if get_basename(file.directory) == ".tx":
            for section in load_ini(repo, file.path).values():
                if section.get("source_file") and section.get("file_filter"):
                    yield (
                        get_parent(file.directory),
                        section["source_file"],
                        section["file_filter"],
                        Location(file.path),
                    )
