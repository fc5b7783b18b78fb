from benchmarks.batch import generate_repositories
from tests.batch.support import get_statuses, run_batch


def test_batch_accepts_generated_benchmark_repositories(tmp_path):
    assert get_statuses(run_batch(generate_repositories(tmp_path, 2), "--dry-run")) == {
        "service0": "ok",
        "service1": "ok",
    }
