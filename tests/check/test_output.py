import shlex

import pytest
import yaml

from team_creator.check.finding import Finding
from team_creator.check.output import format_annotation, format_text
from tests.check.support import format_agent
from tests.support import PROJECT_ROOT, run_cli, write_files

FILES = {"shop/.claude/agents/dev.md": format_agent("tools: Raed\nauthor: me")}


def test_text_output_paths_are_relative_to_working_directory(tmp_path):
    result = run_cli("check", "shop", cwd=write_files(tmp_path, FILES))
    assert result.code == 1
    assert result.out.splitlines() == [
        "shop/.claude/agents/dev.md:5: notice: Claude Code ignores `author` [unknown-key]",
        "  fix: remove it, unless another program reads it",
        "shop/.claude/agents/dev.md:4: failure: Claude Code has no tool `Raed`, and ignores the entry [unknown-tool]",
        "  fix: write `Read`",
        "Checked 1 file: 1 failure, 1 notice.",
    ]


def test_annotation_paths_are_relative_to_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(write_files(tmp_path, FILES)))
    lines = run_cli("check", "--github", cwd=tmp_path / "shop").out.splitlines()
    assert [line.partition(",title")[0] for line in lines[:2]] == [
        "::notice file=shop/.claude/agents/dev.md,line=5",
        "::error file=shop/.claude/agents/dev.md,line=4",
    ]


def test_formatters_escape_line_breaks():
    finding = Finding("", 3, "x", "100%\r\n::stop", "go")
    assert format_annotation(finding, "a,b:\n.md") == (
        "::error file=a%2Cb%3A%0A.md,line=3,title=team-creator%3A x::100%25%0D%0A::stop%0AFix: go"
    )
    assert format_text(finding, "a\nb") == "a b:3: failure: 100% ::stop [x]\n  fix: go"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [(["gone"], "gone does not exist"), ([], "contains no agent"), (["--json", "--github"], "mutually exclusive")],
)
def test_check_rejects_invalid_usage(tmp_path, arguments, reason):
    result = run_cli("check", *arguments, cwd=write_files(tmp_path, {"main.py": "", "README.md": "# Shop"}))
    assert (result.code, result.out) == (2, "")
    assert reason in result.err


def test_pre_commit_hook_runs_check(tmp_path):
    [hook] = yaml.safe_load((PROJECT_ROOT / ".pre-commit-hooks.yaml").read_text())
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    assert run_cli(*shlex.split(hook["entry"])[1:], cwd=write_files(tmp_path, FILES) / "shop").code == 1
