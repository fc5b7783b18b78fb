"""Repositories that commonly cause false detections in repository analysers."""

import pytest

from team_creator.ecosystem_specs import SYNTAXES
from team_creator.extract import grammars
from tests.robustness.support import SHOP, get_technology_versions, list_commands, read_team_files, run_analyze
from tests.support import commit_files, write_files

PYTHON = {"pyproject.toml": '[project]\nname = "shop"\n[dependency-groups]\ndev = ["pytest"]\n'} | {
    "shop/app.py": "def main(): ...\n",
    "shop/cart.py": "class Cart: ...\n",
    "tests/test_app.py": "def test_main(): ...\n",
}
NOISY_WORKFLOW = "on: push\njobs:\n  test:\n    steps:\n      - name: Test\n        run: |\n" + "".join(
    f"          {line}\n" for line in ("echo Run all tests", "if true; then", "git push --force", "fi", "exit 0")
)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": SHOP["package.json"] | {"packageManager": "pnpm@9.0.0"}, "package-lock.json": "{}"}, "pnpm"),
        ({"bun.lock": "{}"}, "bun"),
        ({".github/workflows/ci.yml": NOISY_WORKFLOW}, "npm"),
    ],
)
def test_commands_use_declared_manager_and_existing_scripts(tmp_path, files, expected):
    report = run_analyze(write_files(tmp_path, SHOP | files))
    assert ({command["run"].split()[0] for command in report["commands"]}, list_commands(report, "build")) == (
        {expected},
        [],
    )


def test_conflicting_lockfiles_are_reported_and_groups_are_not_extras(tmp_path):
    report = run_analyze(write_files(tmp_path, PYTHON | {"uv.lock": "", "poetry.lock": ""}))
    assert (list_commands(report, "install"), "poetry.lock" in str(report["diagnostics"])) == (["uv sync"], True)


def test_stack_ignores_tooling_fixtures_directory_names_and_docstrings(tmp_path):
    files = {
        "package.json": {"devDependencies": {"prettier": "3"}},
        "tests/fixtures/bad/package.json": "{",
        "tests/fixtures/site/requirements.txt": "django\nmysqlclient\n",
        "hooks/after.py": '"""\nimport flask\n@app.route("/a")\ndef a(): ...\n"""\n',
    }
    report = run_analyze(write_files(tmp_path, PYTHON | files))
    assert ([entry["name"] for entry in report["languages"]], report["diagnostics"]) == (["Python"], [])
    assert {"django", "mysql", "react", "flask"}.isdisjoint(get_technology_versions(report))
    assert "pytest" in list_commands(report)[0]


def test_multi_document_lockfile_yields_versions(tmp_path):
    importers = "importers:\n\n  .:\n    {}:\n      {}:\n        specifier: ^5\n        version: {}\n"
    lock = f"---\n{importers.format('configDependencies', 'a', '1.0.0')}\n---\n"
    lock += importers.format("dependencies", "express", "5.2.1")
    assert get_technology_versions(run_analyze(write_files(tmp_path, SHOP | {"pnpm-lock.yaml": lock})))["express"] == [
        "5.2.1"
    ]


def test_large_workspace_limits_agent_count_and_description_length(tmp_path):
    files = {"package.json": {"name": "shop", "workspaces": ["packages/*"]}}
    for index in range(60):
        files[f"packages/p{index}/package.json"] = {"name": f"p{index}", "description": "Words. " * 200}
        files |= {f"packages/p{index}/src/m{module}.js": "" for module in range(6)}
    agents = run_analyze(write_files(tmp_path, files))["agents"]
    assert (len(agents) <= 12, max(len(agent["description"]) for agent in agents) <= 400) == (True, True)


def test_oversized_bundle_is_reported_and_ignored(tmp_path):
    report = run_analyze(write_files(tmp_path, SHOP | {"src/big.js": "require('vue');" * 350_000}))
    assert ("vue" in get_technology_versions(report), [entry["path"] for entry in report["diagnostics"]]) == (
        False,
        ["src/big.js"],
    )


@pytest.mark.parametrize("create", [commit_files, write_files], ids=["git", "no git"])
def test_gitignore_rules_match_git_semantics(tmp_path, create):
    rules = "build\n!keep.rb\nd/**\n!d/keep.go\n[[:digit:]]*.php\n[[]a].java\n"
    files = dict.fromkeys(["build/keep.rb", "d/keep.go", "d/a.rs", "1a.php", "[a].java", "web/a.swift"], "a\n")
    report = run_analyze(create(tmp_path, files | {".gitignore": rules, "web/.gitignore": "*.swift\n"}))
    assert [language["name"] for language in report["languages"]] == ["Go"]


def test_cyclic_references_terminate(tmp_path):
    pom = "<project><parent><artifactId>{1}</artifactId></parent><artifactId>{0}</artifactId><version>${{v}}</version>"
    pom += "<properties><v>${{v}}${{v}}</v></properties><modules><module>../{1}</module></modules></project>"
    files = {
        "Makefile": "include Makefile\nlint: check\ncheck: lint\n\t$(MAKE) lint\n",
        "justfile": "import 'justfile'\nlint: lint\n",
        "Taskfile.yml": "includes: {a: .}\ntasks: {lint: {deps: [lint]}}",
        ".gitlab-ci.yml": "include: .gitlab-ci.yml\na: {extends: b}\nb: {extends: a, script: [!reference [b, script]]}",
        "tox.ini": "[testenv]\ncommands = {[testenv]commands}\n",
        "tsconfig.json": {"extends": "./tsconfig.json"},
        "requirements.txt": "-r requirements.txt\n",
    }
    for name, other in ("ab", "ba"):
        scripts = {"lint": f"npm --prefix ../{other} run lint"}
        files |= {
            f"{name}/package.json": {"name": name, "workspaces": [f"../{other}", ".."], "scripts": scripts}
            | {"dependencies": {other: "workspace:*"}},
            f"{name}/pom.xml": pom.format(name, other),
            f"{name}/Cargo.toml": f'[package]\nname = "{name}"\n[workspace]\nmembers = ["../{other}"]\n',
            f"{name}/index.js": f"import '../{other}/index.js';\n",
        }
    report = run_analyze(write_files(tmp_path, SHOP | files))
    assert {package["path"] for package in report["packages"]} == {".", "a", "b"}


def test_claude_md_is_unchanged_and_outputs_have_no_bom(tmp_path):
    run_analyze(write_files(tmp_path, SHOP | {"CLAUDE.md": "Ours.\n"}))
    assert (tmp_path / "CLAUDE.md").read_text() == "Ours.\n"
    assert {text[:4] for name, text in read_team_files(tmp_path).items() if name.endswith(".md")} == {"---\n"}


def test_every_grammar_loads():
    for grammar in {"bash", *(syntax.grammar for syntax in SYNTAXES.values())}:
        assert not grammars.parse_text(grammar, "\n").root_node.has_error
