"""Find files that must be kept in step: migrations per database, a manual's index, variables and translations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import splitext

from team_creator.model.conventions import Instruction
from team_creator.model.paths import ROOT, get_basename, join_path
from team_creator.profile.conventions.changelogs import CODE_SPAN_SAFE
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MIN_MIGRATIONS = 3
MIN_DIALECT_RATIO = 0.4  # of the largest dialect's files; a smaller directory is abandoned or for another store
MIN_PAGES, MIN_VARIABLES = 8, 8
MIN_LISTED_SHARE = 0.7  # of a manual's pages in its index, or of the variables in a document
MIN_TEMPLATE_SHARE = 0.5  # of the variables in a document
MIN_LOCALES = 6
MAX_DOCUMENTS = 8
PAGE_SAMPLE_SIZE = 100
_HEADER_LENGTH = 400

_DIALECTS = frozenset({"sqlite", "sqlite3", "mysql", "mariadb", "postgres", "postgresql", "pg", "mssql", "oracle"})
# Each site generator's navigation file, and the directory of its pages relative to that file.
_INDEX_FILES = frozendict(
    {
        "mkdocs.yml": "docs", "mkdocs.yaml": "docs", "zensical.toml": "docs", "SUMMARY.md": ".", "docs.json": ".",
        "mint.json": ".", "sidebars.js": "docs", "sidebars.ts": "docs", "sidebars.json": "docs",
    }
)  # fmt: skip
_PAGE_SUFFIXES = (".md", ".mdx")
_ENVIRONMENT_TEMPLATES = (".env.example", ".env.sample", ".env.template", ".env.dist", "example.env")
_SOURCE_CATALOG = r"(?i)(|.*[._])en(?:[-_]us)?(\.(?:json|ya?ml|arb|xlf|ftl|toml|ini|properties))"
_LOCALE = r"[a-z]{2,3}(?:[-_]\w{2,4})?"
_TRANSLATION_SERVICES = ("Weblate", "Crowdin", "Transifex", "POEditor", "Lokalise")
_SERVICE_CONFIGS = ("crowdin.yml", "crowdin.yaml", ".crowdin.yml", ".tx")  # these yield a "Never edit" line instead
_PROJECT_DOCUMENTS = ("CONTRIBUTING.md", ".github/CONTRIBUTING.md", "README.md")
_VARIABLE = re.compile(r"(?m)^(?:# ?)?([A-Z][A-Z\d]*_[A-Z\d_]+)=")


def find_parallel_files(repo: Repository) -> Iterator[Instruction]:
    for find in (_find_dialect_migrations, _find_page_indexes, _find_variable_documents, _find_source_catalogs):
        yield from (item for item in find(repo) if CODE_SPAN_SAFE.fullmatch(item.source))


def _find_dialect_migrations(repo: Repository) -> Iterator[Instruction]:
    """Yield an instruction for each directory whose subdirectories hold the same migrations for several databases."""
    sizes: dict[str, dict[str, int]] = defaultdict(dict)
    for path in sorted(path for path in repo.directories if "migrat" in path):
        parent, _, name = path.rpartition("/")
        if name in _DIALECTS and repo.classify_directory(path) == "source":
            sizes[parent][name] = repo.count_files_under(path)
    for parent, counts in sizes.items():
        min_count = max(MIN_MIGRATIONS, MIN_DIALECT_RATIO * max(counts.values()))
        if len(counts) > 1 and min(counts.values()) >= min_count:
            names = ", ".join(f"`{name}/`" for name in counts)
            text = f"A schema change needs a migration for each database under `{parent}/`: {names}."
            text += _describe_snapshot(repo, parent, counts)
            suffix = repo.list_files_under(join_path(parent, min(counts)))[-1].suffix
            yield Instruction("requirement", text, parent, (parent,), (suffix,), (parent,))


def _describe_snapshot(repo: Repository, parent: str, dialects: Iterable[str]) -> str:
    """Return a sentence on the unnumbered SQL file that each of `dialects` has, which holds the whole schema, or ""."""
    directories = (repo.by_directory.get(join_path(parent, dialect), ()) for dialect in dialects)
    names = set.intersection(*({file.name for file in files} for files in directories))
    return next((f" Update each `{name}` too." for name in sorted(names) if re.fullmatch(r"[A-Za-z_]+\.sql", name)), "")


def _find_page_indexes(repo: Repository) -> Iterator[Instruction]:
    """Yield an instruction for each navigation file that lists most pages of its manual by name."""
    for index in repo.find_files_by_name(*_INDEX_FILES):
        directory = join_path(index.directory, _INDEX_FILES[index.name])
        if index.kind not in ("source", "docs") or directory == ROOT:
            continue
        pages = [file for file in repo.list_files_under(directory) if file.suffix in _PAGE_SUFFIXES and file != index]
        if len(pages) >= MIN_PAGES and _lists_pages(repo.read_text(index.path), directory, pages):
            text = f"List a new page of `{directory}/` in `{index.path}`, or the site's navigation omits it."
            yield Instruction("requirement", text, index.path, (directory,), _PAGE_SUFFIXES, (index.name,))


def _lists_pages(text: str, directory: str, pages: list[File]) -> bool:
    sample = pages[:: len(pages) // PAGE_SAMPLE_SIZE + 1]
    count = sum(splitext(page.path)[0].removeprefix(f"{directory}/") in text for page in sample)
    return count >= MIN_LISTED_SHARE * len(sample) and "autogenerated" not in text


def _find_variable_documents(repo: Repository) -> Iterator[Instruction]:
    """Yield an instruction if exactly one document describes most variables of the root's environment template."""
    template = next(filter(repo.has_path, _ENVIRONMENT_TEMPLATES), "")
    if len(variables := set(_VARIABLE.findall(repo.read_text(template)))) < MIN_VARIABLES:
        return
    names = [name for name in repo.find_names_containing("env", "config") if name.endswith(_PAGE_SUFFIXES)]
    files = [file for file in repo.find_files_by_name(*names) if "version" not in file.path][:MAX_DOCUMENTS]
    documents = [file.path for file in files if _is_variable_reference(repo.read_text(file.path), variables)]
    if len(documents) == 1:
        text = f"A new environment variable also goes in `{template}` and `{documents[0]}`."
        yield Instruction("requirement", text, documents[0], (ROOT,), (), (get_basename(documents[0]),))


def _is_variable_reference(text: str, variables: set[str]) -> bool:
    is_generated = "generated" in text[:_HEADER_LENGTH].lower()
    # A template with only the essential variables does not take every new one.
    is_complete = len(variables) >= MIN_TEMPLATE_SHARE * len(set(re.findall(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+", text)))
    return (
        not is_generated
        and is_complete
        and sum(name in text for name in variables) >= MIN_LISTED_SHARE * len(variables)
    )


def _find_source_catalogs(repo: Repository) -> Iterator[Instruction]:
    """Yield an instruction if the project's documents name a translation service, and one directory has catalogs."""
    if any(map(repo.has_path, _SERVICE_CONFIGS)):
        return
    catalogs = [
        file
        for file in repo.find_files_by_name(*repo.find_names_containing("en.", "en-us.", "en_us."))
        if file.kind == "source" and _count_locales(repo, file) >= MIN_LOCALES
    ]
    if len({file.directory for file in catalogs}) != 1:
        return
    text = " ".join(map(repo.read_text, _PROJECT_DOCUMENTS)).lower()
    if len(services := [name for name in _TRANSLATION_SERVICES if name.lower() in text]) == 1:
        first = catalogs[0]
        target = f"`{first.path}`" if len(catalogs) == 1 else f"the English files of `{first.directory}/`"
        sentence = f"Add or change interface text only in {target}: the other languages come from {services[0]}."
        yield Instruction("requirement", sentence, first.path, (first.directory,), (first.suffix,), (services[0],))


def _count_locales(repo: Repository, file: File) -> int:
    """Return the number of languages of the English catalog `file` in its directory, or 0 if it is no such catalog."""
    if not (match := re.fullmatch(_SOURCE_CATALOG, file.name)):
        return 0
    sibling_name = re.compile(re.escape(match[1]) + _LOCALE + re.escape(match[2]))
    return sum(bool(sibling_name.fullmatch(other.name)) for other in repo.by_directory[file.directory])
