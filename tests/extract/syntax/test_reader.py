"""The sample, the excerpts and the limits."""

import pytest

from team_creator.extract import grammars
from team_creator.extract.syntax import reader
from team_creator.extract.syntax.reader import MAX_FILES, SHALLOW_LIMITS, read_module, read_modules
from tests.support import scan_files

PADDING = "".join(f"def f{number}():\n    return {number}\n\n\n" for number in range(300))
LARGE = {f"app/part{part}/file{number}.py": "import os\n" for part in range(30) for number in range(20)}


def test_sample_covers_all_directories_and_packages(tmp_path):
    extra = {"app/part3/models.py": "x = 1\n", "tiny/pyproject.toml": "", "tiny/a.py": "x = 1\n"}
    modules = read_modules(scan_files(tmp_path, {**LARGE, **extra, "tests/test_a.py": "x = 1\n"}))
    assert len(modules) == MAX_FILES["source"] + 1
    assert {"app/part3/models.py", "tiny/a.py", "tests/test_a.py"} <= set(modules)
    assert {path.split("/")[1] for path in modules if path.startswith("app")} == {f"part{n}" for n in range(30)}


def test_sample_is_stable_when_a_file_is_added(tmp_path):
    before = set(read_modules(scan_files(tmp_path, LARGE)))
    after = set(read_modules(scan_files(tmp_path, {"app/part7/new.py": "import os\n"})))
    assert len(before - after) <= 2


def test_sample_omits_rare_languages_and_vendored_code(tmp_path):
    files = {f"app/f{n}.py": "x = 1\n" for n in range(100)} | {"a.swift": "import A\n", "vendor/b.py": "import b\n"}
    assert all(path.startswith("app/") for path in read_modules(scan_files(tmp_path, files)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_modules_ignores_encoding_and_line_endings(tmp_path, encoding):
    text = f"import é\n{PADDING}class Late(Base):\n    pass\n"
    encoded = text.replace("\n", "\r\n").encode(encoding)
    assert read_modules(scan_files(tmp_path / "a", {"a.py": encoded})) == read_modules(
        scan_files(tmp_path / "b", {"a.py": text})
    )


def test_excerpt_preserves_line_numbers(tmp_path):
    text = f'{PADDING}if __name__ == "__main__":\n    pass\n'
    module = read_modules(scan_files(tmp_path, {"main.py": text}))["main.py"]
    assert [start.line for start in module.starts] == [PADDING.count("\n") + 1]
    assert "f299" not in {symbol.name for symbol in module.definitions}


TRUNCATED_SOURCES = {
    "a.py": 'class Real:\n    """\n' + "\nclass Fake(Base): pass\n\n" * 200 + '"""\n',
    "a.ts": "class Real {}\nuse(`\n" + "\nexport class Fake {}\n\n" * 200 + "`);\n",
    "A.java": "class Real {\n/*\n" + "\nclass Fake {}\n\n" * 200 + "*/\n}\n",
    "a.rb": "class Real\n" + "  def a\n    b\n\n    c\n  end\n\n" * 200 + "end\n",
    "a.tsx": "export const Real = () => {\n  return (\n    <div>\n" + "      <p>a</p>\n\n" * 200 + "</div>);\n};\n",
}


@pytest.mark.parametrize("name", TRUNCATED_SOURCES)
def test_excerpt_neither_loses_nor_adds_definitions(tmp_path, name):
    repo = scan_files(tmp_path, {name: TRUNCATED_SOURCES[name]})
    assert [symbol.name for symbol in read_module(repo, repo.files[name], SHALLOW_LIMITS).definitions] == ["Real"]


def test_read_modules_skips_minified_and_binary_files(tmp_path):
    files = {"a.js": 'require("a");' * 1000, "b.js": 'import "b";\n' + "x;" * 9000, "c.js": b"\0import 'c'"}
    repo = scan_files(tmp_path, files)
    assert {path: [entry.module for entry in module.imports] for path, module in read_modules(repo).items()} == {
        "b.js": ["b"]
    }
    assert [(diagnostic.path, diagnostic.message) for diagnostic in repo.diagnostics] == [
        ("a.js", "not parsed: its first line is longer than 5,000 characters")
    ]


def test_read_modules_skips_file_after_parse_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr(grammars, "MAX_PARSE_SECONDS", -1)
    repo = scan_files(tmp_path, {"a.py": PADDING})
    assert read_modules(repo) == {}
    assert [diagnostic.message for diagnostic in repo.diagnostics] == ["not parsed: it took too long"]
    assert grammars.parse_text("python", PADDING).root_node.child_count == 0


def test_read_modules_stops_after_total_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_SECONDS", -1)
    repo = scan_files(tmp_path, {"a.py": "import a\n"})
    assert read_modules(repo) == {}
    assert [diagnostic.message.partition(":")[0] for diagnostic in repo.diagnostics] == ["some files were not parsed"]
