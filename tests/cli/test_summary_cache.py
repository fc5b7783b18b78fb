import os
import shutil
import sys
import time
from unittest import mock

import pytest
import team_creator.templates

from team_creator import pipeline
from team_creator.cli import summary_cache
from team_creator.cli.summary_cache import compute_fingerprint
from tests.support import commit_files, run_cli, run_git, write_files

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["pytest"]\n',
    "shop/orders.py": "VALUE = 1\n",
    ".gitignore": "/.claude/\n/build/\nCLAUDE.md\nteam-creator.toml\n",
}
CACHE_FILE = ".git/team-creator-hooks/analyze-summary"
CLOCK_TICK_SECONDS = 0.011


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = commit_files(commit_files(tmp_path_factory.mktemp("cache") / "shop", FILES))
    assert run_cli("analyze", root).code == 0
    return root


@pytest.fixture
def root(template, tmp_path):
    copy = shutil.copytree(template, tmp_path / "shop")
    time.sleep(CLOCK_TICK_SECONDS)
    return copy.resolve()


def run_analyze(root, *arguments):
    """Return the result of `analyze`, and whether it scanned the repository."""
    with mock.patch.object(pipeline, "scan_repository", wraps=pipeline.scan_repository) as scan:
        return run_cli("analyze", root, *arguments), scan.called


def replace_keeping_size_and_mtime(file):
    status = file.stat()
    file.write_bytes(file.read_bytes().swapcase())
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def replace_directory_with_symlink(root):
    (root / "shop").rename(root / "build")
    (root / "shop").symlink_to("build")


def get_agent_file(root):
    return min((root / ".claude/agents").iterdir())


def test_unchanged_repository_repeats_output_and_warnings_without_analysis(root):
    full_result, has_scanned = run_analyze(root)
    assert has_scanned and "up to date" in full_result.out and "git ignores" in full_result.err
    write_files(root, {"build/output.txt": "ignored"})
    assert run_analyze(root) == (full_result, False)


@pytest.mark.parametrize("option", ["--json", "--dry-run", "--diff", "--replan", "--read-only"])
def test_option_bypasses_cache(root, option):
    run_analyze(root)
    assert run_analyze(root, option)[1]


def test_changed_manifest_changes_output(root):
    run_analyze(root)
    write_files(root, {"pyproject.toml": FILES["pyproject.toml"].replace("pytest", "django")})
    assert "Django" in run_analyze(root)[0].out


CHANGES = {
    "edited source": lambda root: replace_keeping_size_and_mtime(root / "shop/orders.py"),
    "deleted source": lambda root: (root / "shop/orders.py").unlink(),
    "untracked file": lambda root: write_files(root, {"shop/new.py": ""}),
    "file mode": lambda root: (root / "shop/orders.py").chmod(0o600),
    "linked directory": replace_directory_with_symlink,
    "commit": lambda root: run_git(root, "commit", "-q", "--allow-empty", "-m", "Next"),
    "shallow boundary": lambda root: write_files(root, {".git/shallow": run_git(root, "rev-parse", "HEAD")}),
    "ignore rule for a team file": lambda root: write_files(root, {".git/info/exclude": ".team-creator.busy\n"}),
    "ignored configuration": lambda root: write_files(root, {"team-creator.toml": ""}),
    "ignored instructions": lambda root: write_files(root, {"CLAUDE.md": "Be brief.\n"}),
    "edited ignored agent": lambda root: replace_keeping_size_and_mtime(get_agent_file(root)),
    "deleted ignored agent": lambda root: get_agent_file(root).unlink(),
    "user-defined agent": lambda root: write_files(root, {".claude/agents/more/own.md": ""}),
    "settings": lambda root: write_files(root, {".claude/settings.json": "{}"}),
    "lock file": lambda root: (root / ".team-creator.lock").touch(),
    "killed run": lambda root: (root / ".team-creator.busy").touch(),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_changed_input_changes_fingerprint(root, change):
    before = compute_fingerprint(root)
    assert compute_fingerprint(root) == before
    change(root)
    assert compute_fingerprint(root).digest != before.digest


def test_changed_link_target_changes_fingerprint(root):
    write_files(root, {"build/guide.md": "Be brief.\n"})
    (root / "CLAUDE.md").symlink_to("build/guide.md")
    before = compute_fingerprint(root)
    write_files(root, {"build/guide.md": "Be very brief.\n"})
    assert compute_fingerprint(root).digest != before.digest


def test_changed_installation_or_terminal_changes_fingerprint(root, tmp_path, monkeypatch):
    package = write_files(tmp_path / "libraries/package", {"agent.j2": ""})
    monkeypatch.setattr(team_creator.templates, "__path__", [str(package)])
    monkeypatch.syspath_prepend(package.parent)
    os.utime(package.parent, (0, 0))
    digests = {compute_fingerprint(root).digest}
    for change in (
        lambda: write_files(package, {"agent.j2": "edited"}),
        lambda: write_files(package.parent, {"library.py": ""}),
        lambda: monkeypatch.setattr(sys, "version", "3.99"),
        lambda: monkeypatch.setattr(sys.stdout, "isatty", lambda: True),
    ):
        change()
        digests.add(compute_fingerprint(root).digest)
    assert len(digests) == 5


@pytest.mark.parametrize(
    ("offset_ns", "is_whole_second", "is_stored"),
    [(-(10**9), False, True), (60 * 10**9, False, False), (0, True, False)],
)
def test_racy_timestamp_prevents_caching(root, offset_ns, is_whole_second, is_stored):
    time_ns = time.time_ns() + offset_ns
    time_ns = (time_ns // 10**9 + 1) * 10**9 if is_whole_second else time_ns | 1
    os.utime(root / "shop/orders.py", ns=(time_ns, time_ns))
    time.sleep(CLOCK_TICK_SECONDS)
    assert compute_fingerprint(root).newest_ns >= time_ns + 2 * 10**9 * is_whole_second
    run_analyze(root)
    assert (root / CACHE_FILE).exists() == is_stored


def test_file_change_during_run_prevents_caching(root, monkeypatch):
    monkeypatch.setattr(pipeline, "warn_of_ignored_files", lambda *_: (root / "shop/orders.py").unlink() or [])
    assert "up to date" in run_analyze(root)[0].out
    assert not (root / CACHE_FILE).exists()


@pytest.mark.parametrize(
    "files",
    [{"team-creator.toml": 'templates = "build"\n', "build/empty.txt": ""}, {".claude/settings.json": "{"}],
    ids=["template overrides", "finding"],
)
def test_result_with_template_overrides_or_findings_is_not_cached(root, files):
    write_files(root, files)
    for _ in range(2):
        run_analyze(root)
        time.sleep(CLOCK_TICK_SECONDS)
    assert not (root / CACHE_FILE).exists()


def test_corrupt_record_is_ignored(root):
    expected = run_analyze(root)
    (root / CACHE_FILE).write_bytes((root / CACHE_FILE).read_bytes().replace(b"up to date", b"corrupted"))
    assert run_analyze(root) == expected


def test_fingerprint_covers_every_file_that_analyze_opens(root):
    pipeline.apply(pipeline.analyze(root, pipeline.Options(hosts=tuple(pipeline.HOSTS), debugger=True)))
    with mock.patch.object(summary_cache, "_get_file_state", wraps=summary_cache._get_file_state) as get_state:
        compute_fingerprint(root)
    with mock.patch.object(os, "open", wraps=os.open) as open_file:
        pipeline.analyze(root)
    opened = {path for call in open_file.call_args_list if (path := str(call.args[0])).startswith(str(root))}
    assert str(root / "shop/orders.py") in opened
    assert opened <= {call.args[0] for call in get_state.call_args_list}
