"""Run the examples in the documentation, and verify its links."""

import json
import re
import shlex
import subprocess
import sys

import click
import pytest

from team_creator.cli.analyze import command as analyze_command
from team_creator.cli.app import COMMANDS
from team_creator.model.output import IMPACT_FILE
from tests.impact.support import format_transcript, make_bash_call, make_edit_call
from tests.support import PROJECT_ROOT, SAMPLES_DIRECTORY, commit_files, copy_sample, run_cli, write_files

README = PROJECT_ROOT / "README.md"
DOCUMENTS = [README, *sorted((PROJECT_ROOT / "docs").glob("*.md"))]
# Files that the examples assume to exist.
EXAMPLE_FILES = {
    "shop/cart.py": "# Prices are whole cents\n",
    "repos.txt": ".\n",
    "notes.json": [{"role": "backend", "text": "Cents.", "path": "shop/cart.py", "quote": "are whole cents"}],
    ".claude/team-templates/README.txt": "",
}
REPOSITORY_PLACEHOLDERS = ("~/code", "path/to/repository")


def find_code_blocks(document, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", document.read_text(encoding="utf-8"))


def find_documents(language, substring=""):
    return [
        document for document in DOCUMENTS if any(substring in block for block in find_code_blocks(document, language))
    ]


def get_document_name(document):
    return document.name


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(write_files(tmp_path / "home", {".claude/tasks/shop/.keep": ""})))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    root = commit_files(copy_sample("fullstack-monorepo", tmp_path), EXAMPLE_FILES)
    assert run_cli("analyze", root).code == 0
    assert run_cli("checkpoint", "create", "--agent", "pantry-backend", cwd=commit_files(root)).code == 0
    return commit_files(root)


@pytest.mark.parametrize("document", find_documents("sh", "team-creator "), ids=get_document_name)
def test_shell_examples_succeed(document, project):
    lines = [
        line
        for block in find_code_blocks(document, "sh")
        for line in block.splitlines()
        if line.startswith("team-creator ")
    ]
    for line in (line for line in lines if "--scheduler" not in line):  # tests/batch starts a cluster
        command, _, source = line.partition("#")[0].partition(" < ")
        argv = ["." if token in REPOSITORY_PLACEHOLDERS else token for token in shlex.split(command)[1:]]
        result = run_cli(*argv, cwd=project, stdin=(project / source.strip()).read_text() if source else "")
        assert result.code == 0, f"{line}\n{result.err}"


@pytest.mark.parametrize("name", ["configuration.md", "guard.md"])
def test_toml_examples_are_accepted(name, project):
    for block in find_code_blocks(PROJECT_ROOT / "docs" / name, "toml"):
        result = run_cli("analyze", write_files(project, {"team-creator.toml": block}), "--dry-run")
        assert result.code == 0, f"{block}\n{result.err}"


def test_python_example_runs(project, monkeypatch, capsys):
    monkeypatch.chdir(project)
    [example] = find_code_blocks(PROJECT_ROOT / "docs/api.md", "python")
    exec(example, {})
    assert "pantry-backend ('/backend/**'" in capsys.readouterr().out


def test_readme_team_matches_real_output(tmp_path):
    summary, [lines] = find_code_blocks(README, "text")[0], find_code_blocks(README, "markdown")
    assert run_cli("analyze", SAMPLES_DIRECTORY / "fullstack-monorepo", "--out", "demo", cwd=tmp_path).out == summary
    paths = [tmp_path / "demo/.claude/agents/pantry-backend.md", *(tmp_path / "demo/.claude/rules").iterdir()]
    assert set(lines.splitlines()) <= {line for path in paths for line in path.read_text().splitlines()}


def test_readme_impact_and_completion_check_match_real_output(project):
    _, expected_answer, expected_reason = (block.removesuffix("...\n") for block in find_code_blocks(README, "text"))
    [path] = re.findall(r"`team-creator impact (\S+)` answers", README.read_text(encoding="utf-8"))
    assert run_cli("impact", path, cwd=project).out.startswith(expected_answer)

    write_files(project, {path: (project / path).read_text() + "LIMIT = 10\n"})
    runs = [make_bash_call(line) for line in expected_answer.splitlines()[1:] if "pytest" not in line]
    transcript = project.parent / "transcript.jsonl"
    transcript.write_text(format_transcript(project, [make_edit_call(project / path), *runs]))
    event = {"hook_event_name": "SubagentStop", "agent_type": "pantry-backend", "cwd": str(project)}
    stdin = json.dumps(event | {"agent_transcript_path": str(transcript)})
    argv = [sys.executable, IMPACT_FILE, "--hook"]
    output = subprocess.run(argv, cwd=project, input=stdin, capture_output=True, text=True, check=True).stdout
    assert json.loads(output)["reason"].startswith(expected_reason + "Fix the failures")


def test_readme_steps_succeed(project):
    commands = re.findall(r"(?m)^\| \d\..*\| `team-creator (.*)` \|$", README.read_text(encoding="utf-8"))
    assert len(commands) > 1
    for argv in map(shlex.split, commands):
        result = run_cli(*argv, *["--dry-run"] * (argv[0] == "verify"), cwd=project)
        assert result.code == 0, f"{argv}\n{result.err}"


def test_commands_and_analyze_options_are_documented():
    text = (PROJECT_ROOT / "docs/commands.md").read_text(encoding="utf-8")
    options = [
        [*param.opts, *param.secondary_opts] for param in analyze_command.params if isinstance(param, click.Option)
    ]
    expected = [*([name] for name in COMMANDS), *options]
    assert [names for names in expected if not any(f"`{name}" in text for name in names)] == []


def list_anchors(document):
    titles = re.findall(r"(?m)^#+ (.*)", document.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("document", [*DOCUMENTS, PROJECT_ROOT / "CHANGELOG.md"], ids=get_document_name)
def test_links_resolve(document):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", document.read_text(encoding="utf-8")):
        target = document.parent / path if path else document
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


def test_readme_links_to_every_document():
    assert [
        document.name
        for document in DOCUMENTS[1:]
        if f"(docs/{document.name})" not in README.read_text(encoding="utf-8")
    ] == []
