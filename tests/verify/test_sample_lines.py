import pytest

from team_creator.model.commands import Command
from team_creator.verify.samples import MAX_SAMPLES, find_metacharacter_line, list_sample_lines
from tests.support import profile_files

FILES = {
    "api/pyproject.toml": '[project]\nname = "api"\n',
    "api/shop/a b.py": "total = 1\n",
    "api/tests/test_large.py": "def test_large():\n    pass\n" + "# padding\n" * 20,
    "api/tests/test_small.py": "class Small:\n    def test_one(self):\n        pass\n",
    "web/src/a.test.js": "it('adds two', f)\nit('total()', f)\nit('$(touch x)', f)\n",
    "web/e2e/b.spec.js": "import '@playwright/test'\ntest('opens', f)\n",
    "cli/Cargo.toml": '[package]\nname = "shop-cli"\n',
    "cli/src/lib.rs": "#[test]\nfn parses() {}\n",
    **{f"go/p{index}/a_test.go": "func TestA(t *testing.T) {}\n" for index in range(MAX_SAMPLES + 1)},
}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return profile_files(tmp_path_factory.mktemp("samples"), FILES)


@pytest.mark.parametrize(
    ("kind", "run", "cwd", "expected"),
    [
        ("test-one", "pytest <file>::<test>", "api", ["pytest tests/test_small.py::Small::test_one"]),
        ("test-one", "run <module>.<class>.<test>", "api", ["run tests.test_small.Small.test_one"]),
        ("test-one", "run <file>:<line>", "api", ["run tests/test_small.py:2"]),
        ("test-one", 'jest <file> -t "<test>"', "web", ['jest src/a.test.js -t "adds two"']),
        ("test-one", "playwright test <file>", "web", ["playwright test e2e/b.spec.js"]),
        ("test-one", "cargo test -p <package> <test>", "cli", ["cargo test -p shop-cli parses"]),
        ("test-one", "go test ./<folder>", "go", [f"go test ./p{index}" for index in range(MAX_SAMPLES)]),
        ("test-one", "dbt test --select <model>", "api", []),
        ("test", "pytest <files>", "api", ["pytest tests/test_small.py"]),
        ("lint", "ruff check <files>", "api", ["ruff check 'shop/a b.py'"]),
    ],
)
def test_list_sample_lines_fills_placeholders(profile, kind, run, cwd, expected):
    assert list_sample_lines(profile, Command(kind, run, cwd, False, ())) == expected


def test_find_metacharacter_line_selects_test_name_with_parentheses(profile):
    command = Command("test-one", 'jest <file> -t "<test>"', "web", False, ())
    assert find_metacharacter_line(profile, command) == 'jest src/a.test.js -t "total()"'
