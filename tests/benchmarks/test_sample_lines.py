from benchmarks.sample_lines import draw_sample, iter_lines
from tests.support import copy_sample


def test_iter_lines_attaches_headings_and_skips_output_contract():
    body = "<commands>\nFrom `a/`:\n- Tests: `x`\n</commands>\n\n<output_contract>\nEnd.\n</output_contract>\n"
    assert [tuple(row.values()) for row in iter_lines(f"---\ndescription: Builds.\n---\n{body}")] == [
        ("description", "", "Builds."),
        ("commands", "From `a/`:", "- Tests: `x`"),
    ]


def test_draw_sample_depends_only_on_seed(tmp_path):
    repositories = [copy_sample("go-service", tmp_path)]
    sample = draw_sample(repositories, 5, seed=1)
    assert [row["repository"] for row in sample] == ["go-service"] * 5
    assert sample == draw_sample(repositories, 5, seed=1) != draw_sample(repositories, 5, seed=2)
