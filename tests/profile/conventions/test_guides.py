import pytest

from team_creator.model.output import BLOCK_END, BLOCK_START
from tests.profile.conventions.support import detect_conventions
from tests.support import commit_files

PROSE = "Be kind, and open an issue first. " * 40
GUIDE = "Run `make check` before `make docs`, and keep each module small. " * 20

CASES = {
    "contributing guide": ({".github/CONTRIBUTING.md": GUIDE}, [(".github/CONTRIBUTING.md", ".", "")]),
    "contributing guide without code": ({"CONTRIBUTING.md": PROSE}, []),
    "stub": ({"ARCHITECTURE.md": "See the wiki."}, []),
    "code of conduct": ({"CODE_OF_CONDUCT.md": GUIDE}, []),
    "package guide": ({"web/docs/architecture.md": PROSE}, [("web/docs/architecture.md", "web", "architecture")]),
    "contributor directory": ({"docs/dev/style-guide.rst": PROSE}, [("docs/dev/style-guide.rst", ".", "style")]),
    "user manual": ({"docs/testing.rst": GUIDE, "docs/concepts/architecture.md": GUIDE}, []),
    "test directory README": ({"tests/README.md": GUIDE}, [("tests/README.md", ".", "tests")]),
    "vulnerability reporting policy": ({"SECURITY.md": PROSE}, []),
    "threat model": ({"SECURITY.md": PROSE + "## Threat model"}, [("SECURITY.md", ".", "security")]),
    "vendored and fixture files": ({"vendor/lib/CONTRIBUTING.md": GUIDE, "tests/fixtures/a/AGENTS.md": GUIDE}, []),
    "root AGENTS.md is autoloaded": ({"AGENTS.md": GUIDE}, []),
    "CLAUDE.md disables autoloading of AGENTS.md": (
        {"AGENTS.md": GUIDE, "CLAUDE.md": "Hello"},
        [("AGENTS.md", ".", "agents")],
    ),
    "imported by CLAUDE.md": ({"AGENTS.md": GUIDE, "STYLE.md": PROSE, "CLAUDE.md": "@AGENTS.md\nSee @./STYLE.md."}, []),
    "managed region only": ({"AGENTS.md": f"{BLOCK_START}\n{GUIDE}\n{BLOCK_END}\n", "CLAUDE.md": "Hello"}, []),
    "copy of nested CLAUDE.md": ({"web/AGENTS.md": GUIDE, "web/CLAUDE.md": GUIDE}, []),
    "copy in hidden directory": ({"AGENTS.md": GUIDE, ".ai/AGENTS.md": GUIDE}, []),
    "AGENTS.md of a skill": ({".agents/skills/a/AGENTS.md": GUIDE}, []),
    "sorted by rank": (
        {"CONTRIBUTING.md": GUIDE, "REVIEWING.md": PROSE, "api/AGENTS.md": PROSE},
        [("api/AGENTS.md", "api", "agents"), ("REVIEWING.md", ".", "review"), ("CONTRIBUTING.md", ".", "")],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_find_guides_returns_path_scope_and_topic(tmp_path, files, expected):
    assert [
        (guide.path, guide.directory, guide.topic) for guide in detect_conventions(tmp_path, files=files).guides
    ] == expected


@pytest.mark.parametrize(("ignored", "expected"), [("", []), ("CLAUDE.md", ["web/AGENTS.md"])])
def test_find_guides_excludes_symlink_target_unless_symlink_is_ignored(tmp_path, ignored, expected):
    commit_files(tmp_path, {"web/AGENTS.md": GUIDE, ".gitignore": ignored})
    (tmp_path / "web/CLAUDE.md").symlink_to("AGENTS.md")
    assert [guide.path for guide in detect_conventions(commit_files(tmp_path)).guides] == expected
