import json
import shutil

import pytest

from team_creator.render.outputs import HOSTS
from tests.check.support import run_check
from tests.support import copy_sample, run_cli, write_files

LOCK, CONFIG = ".team-creator.lock", "team-creator.toml"
GUARD, POLICY = ".claude/hooks/team-creator-guard.py", ".claude/hooks/team-creator-guard.json"
SETTINGS = ".claude/settings.json"
BACKEND = ".claude/agents/pantry-backend.md"
NOTE = '[[notes]]\nrole = "backend"\ntext = "Hash first."\npath = "backend/app/rule.py"\nquote = "hash first"\n'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = copy_sample("fullstack-monorepo", tmp_path_factory.mktemp("team"))
    write_files(root, {CONFIG: NOTE, "backend/app/rule.py": "# hash first\n"})
    assert run_cli("analyze", root).code == 0
    return root


@pytest.fixture
def root(original, tmp_path):
    return shutil.copytree(original, tmp_path / "pantry")


def replace_in_file(path, old, new):
    def mutate_files(root):
        text = (root / path).read_text()
        assert old in text
        (root / path).write_text(text.replace(old, new))

    return mutate_files


def delete_path(path):
    return lambda root: shutil.rmtree(root / path) if (root / path).is_dir() else (root / path).unlink()


def add_files(files):
    return lambda root: write_files(root, files)


def replace_in_repository(old, new):
    def mutate_files(root):
        for file in root.rglob("*"):
            if file.is_file() and ".claude" not in file.parts and file.name != LOCK:
                file.write_text(file.read_text().replace(old, new))

    return mutate_files


def switch_to_yarn(root):
    replace_in_repository("pnpm@", "yarn@")(root)
    replace_in_repository("pnpm", "yarn")(root)
    (root / "pnpm-lock.yaml").rename(root / "yarn.lock")


def list_failures(root):
    """Check `root`, and return (code, message, text of the reported line) for each failure."""
    result = run_cli("check", root, "--json")
    assert result.code == bool(result.json["failures"])
    return [
        (finding["code"], finding["message"], (root / finding["file"]).read_text().split("\n")[finding["line"] - 1])
        for finding in result.json["failures"]
    ]


NEW_SOURCES = {f"worker/job{number}.py": "def run(): ...\n" for number in range(6)}
NEW_PACKAGE = {"billing/go.mod": "module billing\n", "billing/main.go": "package main\n"}

# (mutation, expected code, substring of the message, substring of the reported line)
DRIFT_CASES = {
    "registry": (
        delete_path("backend/app/api/router.py"),
        "gone-path",
        "no longer exists",
        "backend/app/api/router.py",
    ),
    "owned directory": (delete_path("scripts"), "gone-path", "no longer matches", "scripts/**"),
    "command's directory": (delete_path("frontend"), "gone-path", "`frontend/` no longer exists", "`frontend/`"),
    "script": (delete_path("scripts/generate-client.sh"), "command-changed", "no longer exists", "generate-client.sh"),
    "task": (replace_in_repository("typecheck", "types"), "command-changed", "no longer defines", "pnpm run typecheck"),
    "service": (replace_in_repository("db", "pg"), "command-changed", "the service db", "up -d db"),
    "tool": (replace_in_repository("mypy", "pyright"), "command-changed", "no longer declares or runs mypy", "mypy"),
    "package manager": (switch_to_yarn, "manager-changed", "is now yarn, not pnpm", "pnpm"),
    "new package": (add_files(NEW_PACKAGE), "no-owner", "the new package in billing/", "module billing"),
    "new area": (add_files(NEW_SOURCES), "no-owner", "6 source files in worker/", "def run"),
    "permission": (add_files({CONFIG: NOTE + "[guard]\nstrict = true\n"}), "setting-not-applied", "strict", "strict"),
    "corrected command": (
        add_files(
            {CONFIG: NOTE + '[[commands]]\nkind = "test"\ncwd = "backend"\nrun = "nose"\nreplaces = "uv run pytest"'}
        ),
        "setting-not-applied",
        "nose",
        "nose",
    ),
    "guard": (replace_in_file(GUARD, '"deny"', '"allow"'), "guard-differs", "was modified", "# type: ignore"),
    "policy": (replace_in_file(POLICY, '"/backend/**"', '"/**"'), "guard-differs", "was modified", "{"),
    "settings hook entry": (add_files({SETTINGS: "{}"}), "guard-differs", "is missing", "{}"),
}


@pytest.mark.parametrize(("mutate", "code", "message", "line"), DRIFT_CASES.values(), ids=DRIFT_CASES.keys())
def test_check_reports_drift_until_analyze_fixes_it(root, mutate, code, message, line):
    mutate(root)
    failures = list_failures(root)
    assert any(finding[0] == code and message in finding[1] and line in finding[2] for finding in failures), failures
    run_cli("analyze", root, "--force")
    assert list_failures(root) == []


MANUAL_FIX_CASES = {
    "note's evidence": (add_files({"backend/app/rule.py": ""}), "note-evidence", "Hash first."),
    "agent's hook": (replace_in_file(BACKEND, "exit 2", "exit 0"), "guard-differs", "hooks:"),
    "ownership claim": (
        replace_in_file(BACKEND, "You own ", "You own `frontend/src/**`, "),
        "claims-other-paths",
        "You own",
    ),
    "missing path in an edit": (
        replace_in_file(BACKEND, "</role>", "Read `backend/app/old.py`.\n</role>"),
        "dead-path",
        "old.py",
    ),
    "conflict": (replace_in_file(BACKEND, "</role>", "<<<<<<< HEAD\n</role>"), "conflict", "<<<<<<<"),
    "corrupt lock file": (add_files({LOCK: "{"}), "lock-file", "{"),
}


@pytest.mark.parametrize(("mutate", "code", "line"), MANUAL_FIX_CASES.values(), ids=MANUAL_FIX_CASES.keys())
def test_check_reports_errors_that_need_manual_fix(root, mutate, code, line):
    mutate(root)
    [failure] = list_failures(root)
    assert failure[0] == code
    assert line in failure[2]


def test_check_fails_for_missing_guard_or_team(root):
    (root / GUARD).unlink()
    assert run_check(root) == [f"failure guard-differs {GUARD}:1"]
    shutil.rmtree(root / ".claude")
    assert {line.rpartition(" ")[0] for line in run_check(root)} == {"failure missing-file"}


def convert_to_crlf(root):
    for file in root.rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))


HARMLESS_CHANGES = {
    "no change": add_files({}),
    "new code in an area": add_files({"backend/app/api/routes/tags.py": "", "frontend/src/more/a.ts": ""}),
    "one unowned script": add_files({"tools/run.py": ""}),
    "tool configuration": add_files({f"{prefix}{n}.config.js": "" for prefix in ("", ".tools/") for n in range(6)}),
    "file that no agent names": delete_path("backend/app/api/routes/meals.py"),
    "minor version": replace_in_repository("19.", "19.9"),
    "new task": replace_in_file("frontend/package.json", '"scripts": {', '"scripts": {"size": "du",'),
    "edit of the prompt": replace_in_file(BACKEND, "</role>", "You own `backend/app/main.py`. Be brief.\n</role>"),
    "CRLF checkout": convert_to_crlf,
}


@pytest.mark.parametrize("mutate", HARMLESS_CHANGES.values(), ids=HARMLESS_CHANGES.keys())
def test_irrelevant_change_passes_without_full_analysis(root, mutate, monkeypatch):
    mutate(root)
    monkeypatch.delattr("team_creator.check.drift.recorded.analyze")
    assert run_check(root) == []


@pytest.mark.parametrize(("old", "new", "severity"), [("18.2", "19.0", "failure"), ("0.14", "0.15", "notice")])
def test_check_reports_version_change_that_outdates_note(tmp_path, old, new, severity):
    config = '[technologies.react]\nnotes = [{ since = "0.1", text = "Use classes." }]\n'
    manifest = {"name": "shop", "dependencies": {"react": f"{old}.0"}}
    assert run_cli("analyze", write_files(tmp_path, {CONFIG: config, "package.json": manifest, "a.jsx": ""})).code == 0
    replace_in_file("package.json", old, new)(tmp_path)
    assert {line.rpartition(" ")[0] for line in run_check(tmp_path)} == {f"{severity} version-changed"}


def test_team_from_other_version_yields_only_notices(root):
    """The older version's output contains a module name that looks like a path."""
    for path in (BACKEND, LOCK):
        replace_in_file(path, "<role>", "<role> Avoid `old/router`.")(root)
    write_files(root, {LOCK: json.loads((root / LOCK).read_text()) | {"generator": "0.0.1"}})
    assert run_check(root)
    assert list_failures(root) == []


def test_check_skips_line_corrected_by_user(root):
    (root / "backend/app/api/router.py").rename(root / "backend/app/api/needs.py")
    assert list_failures(root)
    for file in root.glob(".claude/**/*.md"):
        file.write_text(file.read_text().replace("api/router.py", "api/needs.py"))
    assert list_failures(root) == []


def test_check_reports_missing_path_in_note(root):
    write_files(root, {CONFIG: '[roles.backend]\nnotes = ["Read `backend/app/rule.py` first."]\n'})
    run_cli("analyze", root)
    assert list_failures(root) == []
    (root / "backend/app/rule.py").unlink()
    assert list_failures(root) == [
        ("dead-path", "`backend/app/rule.py` does not exist", "- Read `backend/app/rule.py` first.")
    ]


@pytest.mark.parametrize("host", sorted(HOSTS))
def test_check_covers_files_of_every_host(tmp_path, host):
    root = copy_sample("fullstack-monorepo", tmp_path)
    assert run_cli("analyze", root, "--host", host).code == 0
    assert run_check(root) == []
    (root / "scripts/generate-client.sh").unlink()
    recorded = json.loads((root / LOCK).read_text())["files"]
    referencing_paths = {path for path in recorded if "`bash scripts/generate-client.sh`" in (root / path).read_text()}
    failures = run_cli("check", root, "--json").json["failures"]
    assert (
        {finding["file"] for finding in failures if finding["code"] == "command-changed"} == referencing_paths != set()
    )


def test_check_reports_modified_guard_in_exported_plugin(tmp_path):
    assert run_cli("analyze", copy_sample("fullstack-monorepo", tmp_path), "--plugin", tmp_path / "kit").code == 0
    assert run_check(tmp_path / "kit") == []
    replace_in_file("hooks/team-creator-guard.py", '"deny"', '"allow"')(tmp_path / "kit")
    assert run_check(tmp_path / "kit") == ["failure guard-differs hooks/team-creator-guard.py:1"]


def test_check_modifies_no_file(root):
    delete_path("frontend")(root)
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    assert list_failures(root)
    assert {path: path.read_bytes() for path in root.rglob("*") if path.is_file()} == before
