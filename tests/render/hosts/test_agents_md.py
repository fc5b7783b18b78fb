import pytest

from team_creator.model.output import BLOCK_END, BLOCK_START
from tests.cli.shop import get_actions, run_analyze
from tests.render.hosts.support import SAMPLE_NAMES, create_pantry_team
from tests.support import commit_files, copy_sample, run_cli, write_files
from tests.write.support import read_tree

USER_TEXT = "# Notes\r\n\r\nBe brief."
FLAGS = ("--host=agents-md", "--host=claude", "--host=gemini")


def omit_changes(report):
    return {key: value for key, value in report.items() if key != "changes"}


def test_block_lists_facts_without_agent_names(tmp_path):
    root, _ = create_pantry_team(tmp_path, "--host=agents-md")
    lines = (root / "AGENTS.md").read_text().splitlines()
    assert (lines[0], lines[-1]) == (BLOCK_START, BLOCK_END)
    assert [line for line in lines if line.startswith("#")] == [
        "## Commands",
        "## Generated files",
        "## What changes together",
    ]
    assert "- One test: `uv run pytest <file>::<test>`; all: `uv run pytest`" in lines
    assert "pantry-" not in "".join(lines) + run_cli("analyze", root).out


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_generated_instruction_file_does_not_affect_analysis(tmp_path, name):
    root = commit_files(copy_sample(name, tmp_path))
    first = run_analyze(root, *FLAGS)
    second = run_analyze(root, "--replan")
    assert set(get_actions(second).values()) == {"unchanged"}
    assert omit_changes(second.json) == omit_changes(first.json)


@pytest.mark.parametrize("text", [USER_TEXT, None])
@pytest.mark.parametrize(("instruction_file", "link"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_block_preserves_user_text_and_symlink(tmp_path, instruction_file, link, text):
    root = write_files(copy_sample("small-library", tmp_path), {instruction_file: text} if text else {})
    (root / link).symlink_to(instruction_file)
    before = read_tree(commit_files(root))
    first = run_analyze(root, *FLAGS)
    assert (root / link).is_symlink()
    assert (root / instruction_file).read_bytes().startswith((text or BLOCK_START).encode())
    assert (root / instruction_file).read_text().count(BLOCK_START) == 1
    second = run_analyze(root)
    assert (set(get_actions(second).values()), omit_changes(second.json)) == ({"unchanged"}, omit_changes(first.json))
    run_cli("remove", root)
    assert (root / link).is_symlink()
    assert read_tree(root) == before
