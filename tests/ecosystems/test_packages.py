import random

import pytest

from team_creator.profile.packages.find import find_packages
from team_creator.profile.packages.versions import find_dependency_version
from tests.ecosystems.cases import CASES
from tests.support import scan_files


def summarize_packages(repo):
    summaries = {}
    for package in find_packages(repo):
        entries = [
            (
                entry.name.partition(":")[2],
                find_dependency_version(repo, package, entry),
                f"({entry.scope})" * (entry.scope != "runtime"),
            )
            for entry in package.dependencies
        ]
        entries += [("->", path) for path in package.uses]
        key = f"{package.path} {package.manager} {package.name}".strip()
        summaries[key] = ", ".join(" ".join(filter(None, entry)) for entry in entries)
    return summaries


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES.keys())
def test_find_packages_reads_manifests(tmp_path, files, expected, encoding):
    newline = "\r\n" if encoding == "utf-16" else "\n"
    repo = scan_files(tmp_path, {path: text.replace("\n", newline).encode(encoding) for path, text in files.items()})
    assert summarize_packages(repo) == expected
    assert not repo.diagnostics


@pytest.mark.parametrize("name", CASES)
def test_find_packages_tolerates_corrupted_manifests(tmp_path, name):
    rng = random.Random(name)

    def corrupt_text(text):
        start = rng.randint(0, len(text))
        return text[:start] + rng.choice(["", *"\"'[]{}()<>:=,/\\$\n\0"]) + text[start + rng.randint(0, 12) :]

    for _ in range(20):
        repo = scan_files(tmp_path, {path: corrupt_text(text) for path, text in CASES[name][0].items()})
        summarize_packages(repo)
        for package in find_packages(repo):
            assert package.path in repo.directories
            assert all(
                entry.name.partition(":")[2] and entry.location.path in repo.files for entry in package.dependencies
            )


def test_find_packages_records_workspace_description_and_locations(tmp_path):
    files = {
        "pom.xml": "<project><modules><module>a</module></modules></project>",
        "a/pom.xml": "<project><modules><module>b</module></modules></project>",
        "a/b/pom.xml": "<project/>",
        "cli/pyproject.toml": '[project]\ndescription = "A\\n tool"\nscripts.a = "a.cli:main"\n'
        'dependencies = [\n"click"]',
        "cli/src/a/cli.py": "",
    }
    *modules, tool = find_packages(scan_files(tmp_path, files))
    assert [module.workspace for module in modules] == [".", ".", "."]
    assert (tool.workspace, tool.description) == (None, "A tool")
    assert [*map(str, tool.entry_points), str(tool.dependencies[0].location)] == [
        "cli/src/a/cli.py",
        "cli/pyproject.toml:5",
    ]


@pytest.mark.parametrize(
    ("files", "manager", "diagnostic"),
    [
        (
            {"package.json": '{"name": "a", "packageManager": "pnpm@9"}', "package-lock.json": ""},
            "pnpm",
            "package-lock.json: a lockfile of npm, but package.json chooses pnpm",
        ),
        (
            {"pyproject.toml": "[project]", "uv.lock": "", "poetry.lock": ""},
            "uv",
            "poetry.lock: a lockfile of poetry, but uv.lock chooses uv",
        ),
        ({"package.json": "{"}, "npm", "package.json: line 1: invalid JSON"),
        ({"pyproject.toml": "[project"}, "pip", "pyproject.toml: line 1: invalid TOML"),
        ({"pom.xml": "<project>\n<a>"}, "maven", "pom.xml: line 2: invalid XML"),
        ({"setup.py": "import setuptools\nprint 1"}, "pip", "setup.py: line 2: invalid Python"),
    ],
)
def test_find_packages_reports_conflicts_and_invalid_manifests(tmp_path, files, manager, diagnostic):
    repo = scan_files(tmp_path, files)
    assert [package.manager for package in find_packages(repo)] == [manager]
    assert [f"{entry.path}: {entry.message}" for entry in repo.diagnostics] == [diagnostic]


def test_load_xml_does_not_expand_entities(tmp_path):
    pom = '<!DOCTYPE p [<!ENTITY e "x">]><project><artifactId>a&e;</artifactId></project>'
    assert summarize_packages(scan_files(tmp_path, {"pom.xml": pom})) == {". maven a": ""}


def test_create_dependency_drops_url_requirement(tmp_path):
    files = {"package.json": {"dependencies": {"a": "git+https://user:FAKE@example.com/a.git"}}}
    assert "FAKE" not in repr(find_packages(scan_files(tmp_path, files)))
