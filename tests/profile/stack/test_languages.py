import pytest

from team_creator.profile.languages import rank_languages
from tests.support import scan_files

# Sizes in hundreds of bytes.
CASES = {
    "ranked by size rather than file count": ({"a.go": 9, "a.py": 1, "b.py": 1}, ["Go", "Python"]),
    "vendored, example and docs code": ({"a.go": 1, "vendor/a.c": 50, "examples/a.py": 50, "docs/a.js": 50}, ["Go"]),
    "scripts and styles": ({"a.rb": 10, "a.sh": 50, "a.css": 40}, ["Ruby", "Shell", "CSS"]),
    "shell project": ({"a.sh": 500, "a.py": 1}, ["Shell", "Python"]),
    "tests in another language": ({"a.c": 10, "tests/test_a.py": 50}, ["C", "Python"]),
    "hidden tooling": ({"a.ts": 1, ".github/scripts/a.py": 50}, ["TypeScript"]),
    "infrastructure": ({"main.tf": 10, "init.sh": 20, "values.yaml": 90}, ["HCL", "Shell"]),
    "models in SQL": ({"models/a.sql": 20, "load.py": 10}, ["SQL", "Python"]),
    "SQL dump": ({"dump.sql": 1500, "a.java": 200}, ["Java", "SQL"]),
    "playbooks": ({"tasks/main.yml": 20, "run.sh": 2}, ["YAML", "Shell"]),
    "documents only": ({"README.md": 5, "a.json": 1}, ["Markdown", "JSON"]),
    "unknown languages only": ({"a.unknown": 1}, []),
}


@pytest.mark.parametrize(("sizes", "expected"), CASES.values(), ids=CASES)
def test_rank_languages_sorts_by_weighted_size(sizes, expected, tmp_path):
    repo = scan_files(tmp_path, {path: ("x" * 49 + "\n") * 2 * size for path, size in sizes.items()})
    assert [language.name for language in rank_languages(repo)] == expected


def test_rank_languages_extrapolates_from_sample(tmp_path):
    repo = scan_files(tmp_path, {f"a{number}.go": "x" * 9 for number in range(450)} | {"a.py": "x" * 1499})
    assert [(language.name, language.share) for language in rank_languages(repo)] == [("Go", 0.75), ("Python", 0.25)]
