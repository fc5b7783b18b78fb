import sys

import pytest

from benchmarks import areas, history, speed
from benchmarks.common import Cost, measure_medians, measure_process
from benchmarks.inputs import GENERATORS
from tests.plan.support import make_layered_app
from tests.support import commit_files, run_cli, run_git


def test_measure_process_exits_on_failure():
    with pytest.raises(SystemExit, match="exited with 1\nbroken"):
        measure_process([sys.executable, "-c", "raise SystemExit('broken')"])


def test_measure_medians_alternates_jobs_and_discards_warm_up():
    costs = (Cost(index, index, index) for index in (99, 99, 1, 10, 3, 30, 2, 20))
    assert measure_medians([costs.__next__] * 2, 3) == [Cost(2, 2, 2), Cost(20, 20, 20)]


def test_print_results_uses_geometric_mean(capsys):
    speed.print_results(["a", "b"], {"x": [Cost(1, 1, 1), Cost(4, 1, 1)], "y": [Cost(4, 1, 1), Cost(4, 1, 1)]})
    assert "| Geometric mean | 2.00 | 1.00 | 1 | 4.00 | 1.00 | 1 | 0.50 |" in capsys.readouterr().out


@pytest.mark.parametrize(("pause_seconds", "expected"), [(0, ["0.50", "1.00 (y)"]), (2, ["1.00", "2.00 (y)"])])
def test_format_ratios_names_worst_repository_and_subtracts_pause(pause_seconds, expected):
    results = {"x": [Cost(1, 1, 1), Cost(4, 1, 1)], "y": [Cost(4, 1, 1), Cost(4, 1, 1)]}
    assert speed.format_ratios(results, pause_seconds) == expected


@pytest.mark.parametrize("name", GENERATORS)
def test_cli_accepts_generated_benchmark_input(name, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    result = run_cli(*GENERATORS[name][0](tmp_path, 12), cwd=tmp_path)
    assert result.code == 0, result.err


def test_areas_are_scored_on_held_out_commits(tmp_path):
    root = commit_files(tmp_path / "shop", make_layered_app())
    for index in range(5):
        second_path = "web/src/Card0.tsx" if index == 4 else "shop/pricing/rule1.py"
        commit_files(root, dict.fromkeys(["shop/pricing/rule0.py", second_path], f"// {index}"), f"Change {index}")
    results, routing_test = areas.replay_repository(root, seed=0)
    assert results == [False, True]
    assert (routing_test["subjects"], routing_test["answers"]) == (["Change 3"], ["shop-backend"])


def test_rules_are_scored_on_held_out_commits(tmp_path):
    commit_files(tmp_path, {"docs/toc.yml": ""})
    for index in range(9):
        commit_files(tmp_path, {f"docs/page{index}.md": ""} | ({} if index == 7 else {"docs/toc.yml": str(index)}))
        run_git(tmp_path, "commit", "-q", "--amend", "--no-edit", f"--date=2024-0{index + 1}-01T12:00:00Z")
    assert history.score_held_out_commits(tmp_path, 3) == (1, (2, 3))
