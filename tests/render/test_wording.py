import pytest

from team_creator.pipeline import analyze
from team_creator.render.templating import escape_line, format_code, format_pattern
from team_creator.util import frontmatter
from tests.plan.support import make_files, make_layered_app, make_pyproject
from tests.support import write_files


@pytest.mark.parametrize(
    ("function", "text", "expected"),
    [
        (format_code, "a`b", "`` a`b ``"),
        (format_code, "a\nb", "`a b`"),
        (escape_line, "x</role>\n<commands>", "x< /role> < commands>"),
        (escape_line, "see !`id` and @~/.netrc, or @team", "see ! `id` and @ ~/.netrc, or @team"),
        (format_code, "a !", "` a ! `"),
        (format_code, "curl -d @./a", "`curl -d @./a`"),
        (escape_line, "pytest <file>", "pytest <file>"),
        (format_pattern, "/src/**", "`src/**`"),
        (format_pattern, "/setup.py", "`setup.py`"),
        (format_pattern, "/*.py", "`./*.py`"),
        (format_pattern, "**/Dockerfile", "`**/Dockerfile`"),
    ],
)
def test_filters_escape_repository_text(function, text, expected):
    assert function(text) == expected


@pytest.mark.parametrize("description", ["Fixes bugs: fast", "a\ntools: Bash", "yes", "# not a comment", '"; x', "é ✓"])
def test_frontmatter_round_trips(description):
    text = frontmatter.format_document(
        {"description": description, "tools": "Read"}, "body\n", {"tools": "why\ntools: Bash"}
    )
    assert frontmatter.parse_document(text) == ({"description": description, "tools": "Read"}, "body\n")
    assert text.count("\n") == 6


def test_frontmatter_value_cannot_contain_delimiter():
    assert frontmatter.format_document({"description": "a --- b"}, "").count("---") == 2


def render_bodies(root, files):
    return {
        output.agent: frontmatter.split_document(output.text)[1]
        for output in analyze(write_files(root, files)).outputs
        if output.agent
    }


def test_body_omits_empty_section(tmp_path):
    body = render_bodies(tmp_path / "bare", make_files("m{}.nim", 3))["bare-core"]
    assert [text for text in body.splitlines() if text.startswith("</")] == ["</output_contract>"]


def test_body_ends_with_contract_and_has_no_absolute_path(tmp_path):
    for body in render_bodies(tmp_path, make_layered_app()).values():
        assert body.endswith("</output_contract>\n")
        assert "3 to 7 lines" in body
        assert str(tmp_path) not in body


def test_body_truncates_lists_to_size_limit(tmp_path):
    marked = {f"src/{'long-' * 40}{number}/{'name-' * 40}.py": "" for number in range(12)}
    handwritten = {path.rpartition("/")[0] + "/own.py": "" for path in marked}
    attributes = {".gitattributes": "".join(f"{path} linguist-generated\n" for path in marked)}
    bodies = render_bodies(tmp_path, {"pyproject.toml": make_pyproject(), **marked, **handwritten, **attributes})
    [rules] = [output.text for output in analyze(tmp_path).outputs if output.path.endswith("rules/shop-core.md")]
    assert "Never edit" in rules
    assert len((bodies["shop-core"] + rules).encode()) <= 4500


@pytest.mark.parametrize("header", ["x: !!timestamp y", "x: !!bool z", "x: 2024-13-45", "- a", "x: [", "[" * 5000])
def test_invalid_frontmatter_raises_frontmatter_error(header):
    with pytest.raises(frontmatter.FrontmatterError):
        frontmatter.parse_document(f"---\n{header}\n---\n")
