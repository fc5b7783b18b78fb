"""The path-scoped rules files."""

import pytest

from team_creator.model.output import IMPACT_FILE
from team_creator.render.area_rules import _convert_to_globs
from team_creator.util.frontmatter import parse_document
from tests.support import commit_files, run_cli

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n[dependency-groups]\ndev = ["pytest"]\n',
    "api/app.py": "x = 1\n",
    "api/client.py": "",
    ".gitattributes": "api/client.py linguist-generated\napi/stubs.py linguist-generated\n",
    "web/app.py": "x = 1\n",
    "tests/test_app.py": "def test_app(): ...\n",
    "team-creator.toml": '[roles.server]\nclass = "builder"\ndescription = "Serves."\n'
    'paths = ["/api/"]\nnotes = ["Be brief."]\n',
}
RULES_FILE = ".claude/rules/shop-server.md"


@pytest.fixture
def root(tmp_path):
    root = commit_files(tmp_path / "shop", FILES)
    assert run_cli("analyze", root, "--host", "claude", "--host", "cursor", "--host", "copilot").code == 0
    return root


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("/api/**", ["api/**"]),
        ("/*.py", ["*.py"]),
        ("*.sql", ["**/*.sql"]),
        ("docs/", ["**/docs/**"]),
        ("/a/b", ["a/b", "a/b/**"]),
        ("/{a,b}/**", ["?a?b?/**"]),
    ],
)
def test_convert_to_globs_translates_gitignore_patterns(pattern, expected):
    assert list(_convert_to_globs(pattern)) == expected


def test_area_rule_appears_once_across_agent_and_rules_files(root):
    keys, rules = parse_document((root / RULES_FILE).read_text())
    assert keys == {"paths": ["api/**"]} and "`api/client.py`" in rules and "Be brief" not in rules
    agent = (root / ".claude/agents/shop-server.md").read_text()
    loaded = agent + "".join(path.read_text() for path in (root / ".claude/rules").iterdir())
    assert [loaded.count(text) for text in ("`api/client.py`", "Be brief.", IMPACT_FILE)] == [1, 1, 1]
    assert "pytest" in agent
    assert (root / ".cursor/rules/shop-server.mdc").read_text().startswith("---\nglobs: api/**\n")
    keys, text = parse_document((root / ".github/instructions/shop-server.instructions.md").read_text())
    assert (keys, text) == ({"applyTo": "api/**"}, rules)
    for path in ("agents/shop-reviewer.md", "skills/shop-review/SKILL.md", "skills/shop-implement/SKILL.md"):
        assert IMPACT_FILE in (root / ".claude" / path).read_text()


def test_rules_file_is_drift_checked_and_merged(root):
    path = root / RULES_FILE
    path.write_text(path.read_text() + "\nMine.\n")
    (root / "api/client.py").rename(root / "api/stubs.py")
    assert RULES_FILE in run_cli("check", commit_files(root)).out
    assert run_cli("analyze", root).code == 0
    assert "Mine." in path.read_text() and "`api/stubs.py`" in path.read_text()


def test_team_without_impact_script_has_no_reference_to_script(root):
    assert run_cli("analyze", root, "--no-guard").code == 0
    assert not [path for path in (root / ".claude").rglob("*.md") if IMPACT_FILE in path.read_text()]
