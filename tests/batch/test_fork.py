import subprocess
import sys

from tests.support import commit_files


def test_batch_forks_workers_without_other_threads(tmp_path):
    roots = [commit_files(tmp_path / name, {"main.py": "x = 1\n"}) for name in ("first", "second", "third")]
    argv = [sys.executable, "-W", "always", "-m", "team_creator", "batch", "--dry-run", "--jobs=2", *roots]
    process = subprocess.run(argv, capture_output=True, text=True, check=True)
    assert "Warning" not in process.stderr
