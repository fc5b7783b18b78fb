"""Requirements from settings, and files that must be kept in step."""

import pytest

from tests.profile.conventions.support import detect_conventions


def list_requirements(root, files):
    return [item.text for item in detect_conventions(root, files=files).instructions if item.kind == "requirement"]


def make_files(pattern, count):
    return {pattern.format(number): "" for number in range(count)}


def make_pyproject(classifier_count):
    classifiers = [f"Programming Language :: Python :: 3.{10 + number}" for number in range(classifier_count)]
    return {"pyproject.toml": f'[project]\nrequires-python = ">=3.10"\nclassifiers = {classifiers}\n'}


def make_migrations(**counts):
    return {f"db/migrations/{name}/{number}.sql": "" for name, count in counts.items() for number in range(count)}


def make_manual(page_count, listed_count):
    nav = "".join(f"  - page{number}.md\n" for number in range(listed_count))
    return {"mkdocs.yml": f"nav:\n{nav}", **make_files("docs/page{}.md", page_count)}


def make_variables(count, documented_count, header=""):
    names = [f"APP_KEY{number}" for number in range(count)]
    template = "".join(f"{name}=\n" for name in names)
    return {".env.example": template, "docs/configuration.md": header + "\n".join(names[:documented_count])}


def make_catalogs(pattern, count=6, readme="Translate us on Weblate."):
    locales = ("en", "de", "fr", "pt-BR", "zh_Hans", "ja")[:count]
    return {pattern.format(locale): "" for locale in locales} | {"README.md": readme}


WORKFLOW = ".github/workflows/ci.yml"
CARGO = {"Cargo.toml": '[package]\nrust-version = "1.74.1"\n', "src/lib.rs": "", WORKFLOW: "name: MSRV"}
VERSIONS = {"site/versions.json": '["1.0"]'}
CASES = {
    "Python library": (make_pyproject(3), "also run on Python 3.10 (`pyproject.toml`)"),
    "Python application": (make_pyproject(2), None),
    "Python at a quarter of the code": (make_pyproject(3) | make_files("src/m{}.rs", 3), "Python 3.10"),
    "Python packaging for other code": (make_pyproject(3) | make_files("src/m{}.rs", 4), None),
    "version stated in CLAUDE.md": (make_pyproject(3) | {"CLAUDE.md": "We support Python 3.10."}, None),
    "deep manifest": ({"a/b/Cargo.toml": CARGO["Cargo.toml"], "a/b/lib.rs": "", WORKFLOW: "name: MSRV"}, None),
    "Rust version": (CARGO, "compile with Rust 1.74 "),
    "Rust version that CI ignores": (CARGO | {WORKFLOW: "name: Test"}, None),
    "pinned Rust toolchain": (CARGO | {"rust-toolchain.toml": ""}, None),
    "coverage setting": ({".coveragerc": "[report]\nfail_under = 100\n"}, "fails below 100%"),
    "coverage flag": ({"pytest.ini": "[pytest]\naddopts = --cov-fail-under=80\n"}, "fails below 80%"),
    "low coverage threshold": ({".coveragerc": "[report]\nfail_under = 79\n"}, None),
    "commented coverage flag": ({"pytest.ini": "# --cov-fail-under=90\n"}, None),
    "SimpleCov": ({"spec/spec_helper.rb": "minimum_coverage 95\n", "a.rb": ""}, "fails below 95%"),
    "versioned manual": (VERSIONS | {"site/versioned_docs/1.0/a.md": ""}, "`versioned_docs/` beside"),
    "versions of something else": (VERSIONS, None),
    "dialects": (make_migrations(mysql=10, sqlite=4), "under `db/migrations/`: `mysql/`, `sqlite/`."),
    "schema snapshots": (
        make_migrations(mysql=3, pg=3) | {f"db/migrations/{name}/full.sql": "" for name in ("mysql", "pg")},
        "Update each `full.sql` too.",
    ),
    "abandoned dialect": (make_migrations(mysql=10, sqlite=3), None),
    "few migrations": (make_migrations(mysql=2, sqlite=2), None),
    "one dialect": (make_migrations(mysql=10), None),
    "navigation": (make_manual(10, 7), "List a new page of `docs/` in `mkdocs.yml`"),
    "partial navigation": (make_manual(10, 6), None),
    "few pages": (make_manual(7, 7), None),
    "variable reference": (make_variables(8, 6), "goes in `.env.example` and `docs/configuration.md`."),
    "template of essential variables": (make_variables(8, 8, " ".join(f"B_{n}" for n in range(9)) + "\n"), None),
    "few variables": (make_variables(7, 7), None),
    "partial variable reference": (make_variables(8, 5), None),
    "catalog": (make_catalogs("lang/{}.json"), "only in `lang/en.json`: the other languages come from Weblate."),
    "several catalogs": (make_catalogs("t/a.{}.xlf") | make_catalogs("t/b.{}.xlf"), "the English files of `t/`"),
    "catalogs of two programs": (make_catalogs("a/{}.json") | make_catalogs("b/{}.json"), None),
    "few languages": (make_catalogs("lang/{}.json", 5), None),
    "no translation service": (make_catalogs("lang/{}.json", readme=""), None),
    "configured service": (make_catalogs("lang/{}.json") | {"crowdin.yml": ""}, None),
    "generated variable reference": (make_variables(8, 8, "<!-- Generated -->\n"), None),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_finds_requirement(tmp_path, files, expected):
    texts = list_requirements(tmp_path, files)
    assert [expected in text for text in texts] == [True] if expected else texts == []


@pytest.mark.parametrize(("text", "expected"), [("Read AGENTS.md first.", []), ("See web/AGENTS.md.", ["AGENTS.md"])])
def test_omits_guide_that_claude_file_cites(tmp_path, text, expected):
    conventions = detect_conventions(tmp_path, files={"CLAUDE.md": text, "AGENTS.md": "Use tabs. " * 30})
    assert [guide.path for guide in conventions.guides] == expected
